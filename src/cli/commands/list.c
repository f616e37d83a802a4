#include "cli/command.h"
#include "master/config/config.h"

#include <stdio.h>

typedef struct component {
    const char *group, *name, *summary;
    const evo_setting *settings;
    size_t size;
} component;

enum { MAX_COMPONENTS = 128 };

static int gather(component all[MAX_COMPONENTS]) {
    int count = 0;
    for (int n = 0; evo_game_at(n); n++) {
        const evo_game *game = evo_game_at(n);
        all[count++] =
            (component){"games", game->name, game->summary, game->settings, game->settings_size};
    }
    for (int n = 0; evo_method_at(n); n++) {
        const evo_method *method = evo_method_at(n);
        all[count++] = (component){"methods", method->name, method->summary, method->settings,
                                   method->settings_size};
    }
    for (const evo_section *section = EVO_SECTIONS; section->name; section++)
        all[count++] = (component){"sections", section->name, section->summary, section->settings,
                                   sizeof(evo_config)};
    return count;
}

static evo_status add_settings(const component *part, cJSON *output) {
    EVO_AUTO_FREE void *values = NULL;
    EVO_AUTO(evo_json) defaults = NULL;
    EVO_TRY(evo_allocate(&values, 1, part->size));
    evo_settings_default(part->settings, values);
    EVO_TRY(evo_json_new_object(&defaults));
    EVO_TRY(evo_settings_write(part->settings, values, true, defaults));

    cJSON *settings, *item;
    evo_setting setting;
    EVO_TRY(evo_json_add_array(output, "settings", &settings));
    for (int n = 0; evo_setting_at(part->settings, n, &setting); n++) {
        EVO_AUTO(evo_bytes) allowed = {0};
        EVO_TRY(evo_setting_describe(&setting, &allowed));
        EVO_TRY(evo_json_add_object(settings, NULL, &item));
        EVO_TRY(evo_json_add_text(item, "name", setting.name));
        EVO_TRY(evo_json_add(item, "default", cJSON_DetachItemFromObject(defaults, setting.name)));
        EVO_TRY(evo_json_add_text(item, "allowed", allowed.data));
        EVO_TRY(evo_json_add_text(item, "help", setting.help));
    }
    return EVO_OK;
}

static evo_status add_title(const component *part, cJSON *object) {
    EVO_TRY(evo_json_add_text(object, "name", part->name));
    return evo_json_add_text(object, "summary", part->summary);
}

static evo_status list(const evo_arguments *arguments, cJSON *output) {
    component all[MAX_COMPONENTS];
    const char *names[MAX_COMPONENTS + 1] = {0};
    int count = gather(all), n;
    if (arguments->operand_count) {
        for (n = 0; n < count; n++) names[n] = all[n].name;
        EVO_TRY(evo_choose_name(arguments->operands[0], names, "game, method or section", &n));
        EVO_TRY(add_title(&all[n], output));
        return add_settings(&all[n], output);
    }
    for (n = 0; n < count; n++) {
        cJSON *group = cJSON_GetObjectItem(output, all[n].group), *item;
        if (!group) EVO_TRY(evo_json_add_array(output, all[n].group, &group));
        EVO_TRY(evo_json_add_object(group, NULL, &item));
        EVO_TRY(add_title(&all[n], item));
    }
    return EVO_OK;
}

static evo_status show_settings(const cJSON *part) {
    const cJSON *settings = cJSON_GetObjectItem(part, "settings"), *item;
    printf("%s: %s\n\n", evo_json_get_text(part, "name"), evo_json_get_text(part, "summary"));
    if (!settings->child) printf("It has no settings.\n");
    cJSON_ArrayForEach (item, settings) {
        EVO_AUTO(evo_bytes) usual = {0};
        EVO_TRY(evo_json_print(cJSON_GetObjectItem(item, "default"), false, &usual));
        printf("%s = %s  (%s)\n    %s\n", evo_json_get_text(item, "name"), usual.data,
               evo_json_get_text(item, "allowed"), evo_json_get_text(item, "help"));
    }
    return EVO_OK;
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    if (arguments->operand_count) return show_settings(output);
    const cJSON *group, *item;
    cJSON_ArrayForEach (group, output) {
        printf("%s:\n", group->string);
        cJSON_ArrayForEach (item, group)
            printf("  %-12s %s\n", evo_json_get_text(item, "name"),
                   evo_json_get_text(item, "summary"));
    }
    printf("\n`evocade list NAME` gives one's settings.\n");
    return EVO_OK;
}

const evo_command evo_command_list = {
    .name = "list",
    .operands = "[NAME]",
    .summary = "the games and methods, or one's settings",
    .place = 60,
    .most_operands = 1,
    .run = list,
    .show = show,
};
