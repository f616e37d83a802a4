#include "check.h"
#include "common/network_json.h"
#include "networks.h"

static evo_status from_text(const char *members) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_bytes) agent = {0};
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_bytes_print(&text, "{\"network\": {\"inputs\": 1, \"outputs\": 1, %s}}", members));
    EVO_TRY(evo_json_parse(evo_bytes_span(&text), &json));
    return evo_network_from_json(json, &agent);
}

Test(network, json_reads_back_to_the_same_bytes) {
    evo_random random = {4};
    for (uint32_t i = 0; i < 60; i++) {
        evo_network_header header = {.activation = i % 5,
                                     .recurrent = i % 4 == 2,
                                     .inputs = 1 + i % 7,
                                     .outputs = 1 + i % 3,
                                     .hidden = i % 3};
        EVO_AUTO(evo_bytes) agent = {0};
        EVO_AUTO(evo_bytes) text = {0};
        EVO_AUTO(evo_bytes) again = {0};
        EVO_AUTO(evo_json) json = cJSON_CreateObject();
        assert_ok(i % 2 ? random_layers(header, (uint32_t[]){5, 3}, &random, &agent)
                        : random_graph(header, &random, &agent));
        assert_ok(evo_network_to_json(evo_bytes_span(&agent), json));
        assert_ok(evo_json_print(json, true, &text));
        evo_json_free(&json);
        assert_ok(evo_json_parse(evo_bytes_span(&text), &json));
        assert_ok(evo_network_from_json(json, &again));
        cr_assert(again.size == agent.size && memcmp(again.data, agent.data, agent.size) == 0);
    }
}

Test(network, the_loader_refuses_what_cannot_be_played) {
    assert_ok(from_text("\"hidden\": 2, \"links\": [[3, 4, 1], [2, 3, 1], [1, 2, 1]]"));
    assert_ok(from_text("\"hidden\": 2, \"recurrent\": true, \"links\": [[2, 3, 1], [3, 2, 1]]"));
    assert_refused(from_text("\"hidden\": 2, \"links\": [[2, 3, 1], [3, 2, 1]]"), "cycle");
    assert_refused(from_text("\"hidden\": 0, \"links\": [[1, 2, 1], [1, 2, 2]]"), "repeated");
    assert_refused(from_text("\"hidden\": 0, \"links\": [[0, 1, 1]]"), "does not end");
    assert_refused(from_text("\"hidden\": 0, \"links\": [[1, 3, 1]]"), "does not end");
    assert_refused(from_text("\"hidden\": 0, \"links\": [[1, 2, null]]"), "weight");
    assert_refused(from_text("\"kind\": \"layers\", \"hidden\": [2], \"layers\": [[[1], [1]]]"),
                   "network.layers");
}

Test(network, no_shortened_wire_form_is_read) {
    evo_random random = {5};
    EVO_AUTO(evo_bytes) agent = {0};
    assert_ok(random_layers((evo_network_header){.inputs = 3, .outputs = 2, .hidden = 1},
                            (uint32_t[]){4}, &random, &agent));
    evo_network network;
    for (size_t size = 0; size < agent.size; size++)
        cr_assert_eq(evo_network_read((evo_span){agent.data, size}, &network), EVO_BAD_INPUT);
}
