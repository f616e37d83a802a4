#include "cli/command.h"
#include "cli/episode.h"
#include "cli/format.h"
#include "cli/terminal/human_play.h"
#include "common/file.h"

#include <stdio.h>
#include <time.h>

/* A game's name, or else a path whose game it is. */
static evo_status open_game(const char *name, const char *const *overrides, evo_source *source) {
    const evo_game *game;
    evo_status known = evo_game_find(name, &game);
    if (known != EVO_OK && !evo_exists(name)) return known;
    if (known != EVO_OK)
        return evo_source_open(
            source,
            &(evo_source_query){.path = name, .overrides = overrides, .baseline = EVO_AGENT_IDLE});
    EVO_AUTO(evo_json) json = NULL;
    cJSON *section;
    EVO_TRY(evo_json_new_object(&json));
    EVO_TRY(evo_json_add_object(json, "game", &section));
    EVO_TRY(evo_json_add_text(section, "name", game->name));
    return evo_config_adopt(&source->config, name, json, overrides);
}

static evo_status play(const evo_arguments *arguments, cJSON *output) {
    const char *name = arguments->operands[0],
               *competitor_path = evo_option_text(arguments, "against");
    int64_t episode = time(NULL) % 1000;
    EVO_AUTO(evo_source) own = {0};
    EVO_AUTO(evo_source) competitor = {0};
    EVO_TRY(evo_option_integer(arguments, "episode", 0, INT32_MAX, &episode));
    EVO_TRY(open_game(name, arguments->overrides, &own));
    const evo_game *game = own.config.model.game;
    if (!game->draw)
        return evo_fail(EVO_BAD_INPUT,
                        "the game %s draws nothing, so it cannot be played by keyboard",
                        evo_model_title(&own.config.model));
    if (!competitor_path) return evo_human_play_run(&own.config, (evo_span){0}, episode, output);

    EVO_TRY(evo_source_open(&competitor, &(evo_source_query){.path = competitor_path,
                                                             .overrides = arguments->overrides}));
    const char *ours = evo_model_title(&own.config.model),
               *theirs = evo_model_title(&competitor.config.model);
    if (competitor.config.model.game != game || strcmp(ours, theirs) != 0)
        return evo_fail(EVO_BAD_INPUT, "%s plays %s, not %s", competitor_path, theirs, ours);
    EVO_TRY(evo_source_tell_of_change(&competitor, competitor_path, output));
    return evo_human_play_run(&competitor.config, evo_bytes_span(&competitor.agent), episode,
                              output);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    printf("Episode %.0f: you scored %s", evo_json_get_number(output, "episode"),
           evo_pretty_score(evo_json_get_number(output, "score")).text);
    if (evo_option_text(arguments, "against"))
        printf(", and the agent %s",
               evo_pretty_score(evo_json_get_number(output, "agent_score")).text);
    putchar('\n');
    return EVO_OK;
}

const evo_command evo_command_play = {
    .name = "play",
    .operands = "GAME",
    .summary = "play a game yourself, by keyboard",
    .details =
        "GAME is a name from `evocade list`, or a configuration or a run to take its game from.",
    .place = 34,
    .options =
        (const evo_option[]){
            {"against", "AGENT",
             "play by this agent's game settings, and then see its score on the episode"},
            EVO_EPISODE_OPTION,
            EVO_SET_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .stoppable = true,
    .run = play,
    .show = show,
};
