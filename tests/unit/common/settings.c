#include "common/settings.h"
#include "check.h"
#include "common/random.h"

#include <math.h>

typedef struct inner {
    double rate;
} inner;

typedef struct sample {
    int count, colour;
    int64_t seed;
    bool on;
    evo_int_list sizes;
    inner included;
} sample;

static const evo_setting INNER[] = {EVO_REAL(inner, rate, 0.5, 0, 1, ""), {0}};
static const char *const COLOURS[] = {"red", "green", NULL};
static const evo_int_list SIZES = {1, {6}};
static const evo_setting TABLE[] = {
    EVO_INT(sample, count, 3, 1, 10, ""),
    EVO_CHOICE(sample, colour, 0, COLOURS, ""),
    EVO_LONG(sample, seed, 1, 0, EVO_MAX_LONG, ""),
    EVO_BOOL(sample, on, false, ""),
    EVO_LIST(sample, sizes, &SIZES, 1, 9, ""),
    EVO_INCLUDE(sample, included, INNER),
    {0},
};

static sample values;

static evo_status read_text(const char *text) {
    EVO_AUTO(evo_json) json = NULL;
    evo_settings_default(TABLE, &values);
    EVO_TRY(evo_json_parse(evo_span_of_text(text), &json));
    return evo_settings_read(TABLE, json, "part", NULL, &values);
}

Test(settings, files_as_people_save_them_read_alike) {
    static const char *const TEXTS[] = {
        "{\"count\": 7, \"colour\": \"green\"}",
        "\xef\xbb\xbf{\r\n\"count\": 7,\r\n\"colour\": \"green\"\r\n}\r\n",
        "// a \"note\r{\"count\": 7, # more\n /* and, } */ \"colour\": \"green\", // end\n}",
        "{\"Count\": 7.0, \"COLOUR\": \"Green\", \"sizes\": [6,],}",
    };
    for (size_t i = 0; i < EVO_COUNT(TEXTS); i++) {
        assert_ok(read_text(TEXTS[i]));
        cr_assert(values.count == 7 && values.colour == 1 && values.included.rate == 0.5);
        cr_assert(values.sizes.count == 1 && values.sizes.items[0] == 6);
    }
}

Test(settings, errors_name_the_key_what_was_found_and_what_is_allowed) {
    assert_refused(read_text("{\"count\": 2.5}"),
                   "part.count is 2.5, but must be a whole number from 1 to 10");
    assert_refused(read_text("{\"count\": 11}"), "part.count is 11");
    assert_refused(read_text("{\"count\": \"4\"}"), "part.count is \"4\"");
    assert_refused(read_text("{\"rate\": 1e999}"), "part.rate is too large");
    assert_refused(read_text("{\"rate\": null}"), "part.rate is null");
    assert_refused(read_text("{\"on\": 1}"), "true or false");
    assert_refused(read_text("{\"colour\": \"blue\"}"), "one of red, green");
    assert_refused(read_text("{\"sizes\": 6}"), "a list");
    assert_refused(read_text("{\"sizes\": [1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]}"), "up to 16");
    assert_refused(read_text("{\"seed\": 9007199254740993}"), "part.seed");
    assert_refused(read_text("{\"color\": \"red\"}"), "did you mean \"colour\"");
    assert_refused(read_text("{\"count\": 1, \"COUNT\": 2}"), "given twice");
    assert_refused(read_text("[]"), "an object");
}

Test(settings, syntax_errors_name_the_line) {
    assert_refused(read_text("{\n/* two\nlines */\n\"count\": 1\n\"on\": true}"), "line 5");
    assert_refused(read_text("{\r\"count\": 1,\r'on': true}"), "line 3");
    assert_refused(read_text("{\"count\": 1} more"), "line 1");
    assert_refused(read_text("{\"sizes\": [,]}"), "line 1");
    assert_refused(read_text("{} /* open"), "line 1");
    assert_refused(read_text(""), "ends early");
    cJSON *json;
    assert_refused(evo_json_parse((evo_span){"\xff\xfe{\0}\0", 6}, &json), "UTF-16");
}

Test(settings, values_that_came_as_bytes_are_held_to_the_table) {
    assert_ok(evo_settings_check(TABLE, &(sample){.count = 10, .colour = 1}));
    assert_refused(evo_settings_check(TABLE, &(sample){.count = 0}), "count");
    assert_refused(evo_settings_check(TABLE, &(sample){.count = 1, .colour = 2}), "colour");
    assert_refused(evo_settings_check(TABLE, &(sample){.count = 1, .included = {NAN}}), "rate");
}

Test(settings, comment_marks_in_a_string_are_text) {
    EVO_AUTO(evo_json) json = NULL;
    assert_ok(evo_json_parse(evo_span_of_text("{\"a\": \"\\\" // # /* ,}\"}"), &json));
    cr_assert_str_eq(evo_json_get_text(json, "a"), "\" // # /* ,}");
}

Test(settings, what_is_written_reads_back_to_the_same_bits) {
    evo_random random = {3};
    for (int i = 0; i < 2000; i++) {
        sample written = {.count = 1, .seed = (int64_t)(evo_bits(&random) >> 11)};
        written.included.rate = ldexp(evo_uniform(&random), -i % 300);
        EVO_AUTO(evo_json) json = cJSON_CreateObject();
        EVO_AUTO(evo_bytes) text = {0};
        assert_ok(evo_settings_write(TABLE, &written, true, json));
        assert_ok(evo_json_print(json, i % 2, &text));
        assert_ok(read_text(text.data));
        cr_assert(values.seed == written.seed && values.included.rate == written.included.rate,
                  "%s", text.data);
    }
}
