/* The names in a run's folder. */
#pragma once

#define EVO_CONFIG_FILE "config.json"
#define EVO_GIVEN_CONFIG_FILE "config.given.json"
#define EVO_IDENTITY_FILE "game-identity.json"
#define EVO_START_FILE "start-agent.json"
#define EVO_HISTORY_FILE "history.csv"
#define EVO_CHAMPION_FILE "champion.json"
#define EVO_CHAMPIONS_FILE "champions.jsonl"
#define EVO_FRONT_FILE "front.csv"
#define EVO_RESULT_FILE "result.json"
#define EVO_JOURNAL_FILE "episodes.journal"
#define EVO_CHECKPOINTS_FOLDER "checkpoints"
#define EVO_FAILURES_FOLDER "failures"
#define EVO_SET_ASIDE_FOLDER "set-aside"
#define EVO_LOCK_FILE ".lock"

/* Every history starts with these. */
#define EVO_HISTORY_COLUMNS "generation,evaluations,steps,seconds,best,mean,validation,non_finite"
