/* Writes sound inputs, for every game and method, into the folders settings, wire and champion. */
#include "common/durable.h"
#include "fuzz.h"
#include "master/agents/agent_file.h"
#include "worker/interface/explorer.h"
#include "worker/transport/protocol.h"

enum { HIDDEN = 2 };

static void save(const char *folder, const evo_bytes *input) {
    static int serial;
    evo_path path;
    MUST(evo_path_print(&path, "%s/seed-%d", folder, serial++));
    MUST(evo_make_folders(folder));
    MUST(evo_file_write(path.text, evo_bytes_span(input)));
}

static evo_network_header header_for(const evo_game_spec *spec, evo_agent_kind kind) {
    return (evo_network_header){
        .kind = kind, .inputs = spec->inputs, .outputs = evo_spec_outputs(spec)};
}

static void make_graph(const evo_game_spec *spec, evo_bytes *agent) {
    uint16_t hidden = 1 + spec->inputs, output = hidden + HIDDEN;
    const evo_link links[] = {
        {1, hidden, 1}, {output, hidden, -2}, {0, output, 0.5F}, {hidden, output, 3}};
    evo_network network = {.header = header_for(spec, EVO_AGENT_GRAPH), .links = links};
    network.header.recurrent = true;
    network.header.hidden = HIDDEN;
    network.header.weights = EVO_COUNT(links);
    MUST(evo_network_write(&network, agent));
}

static void make_layers(const evo_game_spec *spec, evo_bytes *agent) {
    EVO_AUTO_FREE float *weights = NULL;
    evo_network network = {.header = header_for(spec, EVO_AGENT_LAYERS),
                           .widths = &(uint32_t){HIDDEN}};
    network.header.hidden = 1;
    network.header.weights = evo_layers_weight_count(&network);
    MUST(EVO_NEW(weights, network.header.weights));
    for (uint32_t i = 0; i < network.header.weights; i++) weights[i] = (float)(i % 3) - 1;
    network.weights = weights;
    MUST(evo_network_write(&network, agent));
}

static void make_explorer(const evo_game_spec *spec, evo_bytes *agent) {
    evo_explorer_header header = {EVO_AGENT_EXPLORER, 0.5F};
    MUST(evo_bytes_append(agent, &header, sizeof header));
    make_layers(spec, agent);
}

static void save_chunk(int game, const evo_game_spec *spec, evo_span agent) {
    EVO_AUTO(evo_bytes) input = {0};
    EVO_AUTO_FREE float *opponent = NULL;
    MUST(EVO_NEW(opponent, spec->opponent_parameters));
    evo_episodes episodes = evo_episodes_of(1, EVO_TEST, 0, 3);
    evo_chunk_job jobs[] = {
        {agent, {opponent, spec->opponent_parameters * sizeof(float)}, episodes, EVO_SUMS},
        {agent, {0}, episodes, EVO_TRACES}};
    MUST(evo_bytes_append(&input, &(wire_prefix){.game = game}, sizeof(wire_prefix)));
    MUST(evo_write_chunk(&input, &(evo_chunk_jobs){jobs, EVO_COUNT(jobs), 0}));
    save("wire", &input);
}

static void save_agents(int game, const evo_config *config) {
    void (*const makers[])(const evo_game_spec *, evo_bytes *) = {make_graph, make_layers,
                                                                  make_explorer};
    for (size_t i = 0; i < EVO_COUNT(makers); i++) {
        EVO_AUTO(evo_bytes) agent = {0};
        EVO_AUTO(evo_bytes) text = {0};
        EVO_AUTO(evo_json) json = NULL;
        makers[i](&config->model.spec, &agent);
        save_chunk(game, &config->model.spec, evo_bytes_span(&agent));
        if (makers[i] == make_explorer) continue;
        MUST(evo_agent_file_to_json(config, evo_bytes_span(&agent), 1, (evo_validation){0.5, 1},
                                    &json));
        MUST(evo_json_print(json, false, &text));
        save("champion", &text);
    }
}

/* False if the method does not fit the game. `method` may be NULL. */
static bool configure(const evo_game *game, const evo_method *method, evo_config *config) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_json) json = NULL;
    MUST(evo_bytes_print(&text, "{\"game\": {\"name\": \"%s\"}", game->name));
    if (method) MUST(evo_bytes_print(&text, ", \"method\": {\"name\": \"%s\"}", method->name));
    MUST(evo_bytes_print(&text, "}"));
    MUST(evo_json_parse(evo_bytes_span(&text), &json));
    return evo_config_from_json(config, json) == EVO_OK;
}

static void save_settings(const evo_game *game, const evo_method *method) {
    static const char OVERRIDES[] = " // full\r\n\0stop.generations=5\0game.name=xor";
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    if (!configure(game, method, &config)) return;
    MUST(evo_config_to_json(&config, &json));
    MUST(evo_json_print(json, false, &text));
    save("settings", &text);
    MUST(evo_bytes_append(&text, OVERRIDES, sizeof OVERRIDES - 1));
    save("settings", &text);
}

int main(void) {
    for (int game = 0; evo_game_at(game); game++) {
        EVO_AUTO(evo_config) config = {0};
        if (!configure(evo_game_at(game), NULL, &config)) continue;
        save_agents(game, &config);
        for (int method = 0; evo_method_at(method); method++)
            save_settings(evo_game_at(game), evo_method_at(method));
    }
    return 0;
}
