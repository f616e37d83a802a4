/* The AGENT operand and the options that pick among a run's agents. */
#pragma once

#include "cli/command.h"
#include "master/agents/source.h"

#define EVO_AGENT_DETAILS                                                                          \
    "AGENT is a run's folder, a checkpoint, an exported JSON file or a planner's configuration."
#define EVO_AGENT_OPTIONS                                                                          \
    {"generation", "N", "the champion of the first N generations"},                                \
        {"member", "N", "member N of the Pareto front, as in front.csv"}, EVO_SET_OPTION
#define EVO_OPPONENT_OPTION                                                                        \
    { "opponent", "N", "against the opponent that the run had co-evolved by generation N" }
#define EVO_POLICY_OPTION                                                                          \
    { "policy", "idle|random", "a baseline plays the game instead; any configuration will do" }

/* From the first operand and whichever of those options the command has. */
evo_status evo_read_agent_query(const evo_arguments *arguments, evo_source_query *query);
