#include "neat/fixture.h"

evo_status fixture_open(fixture *f, const char *changes, const evo_state *saved) {
    *f = (fixture){.spec = {.inputs = INPUTS, .actions = OUTPUTS}};
    EVO_TRY(evo_method_find("neat", &f->method));
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_parse(evo_span_of_text(changes), &json));
    evo_settings_default(f->method->settings, &f->settings);
    f->settings.population = 60;
    EVO_TRY(evo_settings_read(f->method->settings, json, "method", NULL, &f->settings));
    EVO_TRY(f->method->prepare(&f->settings, &f->spec));
    void *self = NULL;
    evo_status status =
        f->method->create(&(evo_method_context){7, &f->settings, &f->spec, NULL}, saved, &self);
    f->neat = self;
    return status;
}

void fixture_free(fixture *f) {
    if (f->neat) f->method->destroy(f->neat);
    f->neat = NULL;
}

void fixture_step(fixture *f) {
    size_t count = f->settings.population;
    assert_ok(f->method->meanwhile(f->neat, f->generation));
    assert_ok(f->method->tell(f->neat, f->generation++,
                              &(evo_results){.count = count, .fitness = f->fitness}));
    cr_assert_eq(f->neat->genomes.count, count);
}

void fixture_drift(fixture *f, int generations) {
    for (int n = 0; n < generations; n++) {
        evo_random random = evo_stream(1, EVO_TRAINING, f->generation, 0);
        for (int i = 0; i < f->settings.population; i++) f->fitness[i] = evo_uniform(&random);
        fixture_step(f);
    }
}

bool same_blob(evo_span a, evo_span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}
