/* Training, as `evocade run` and `evocade resume` do it.
 *
 * Under mpirun or srun, every rank makes the same calls: rank 0 leads, the others play for it, and
 * all return the same status and summary. A process may train many times, one run at a time. */
#pragma once

#include <evocade/evaluator.h>
#include <evocade/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A column of history.csv that the method or the opponents add. */
typedef struct evo_column {
    const char *name;
    double value;
    const char *text; /* stands in for the value, unless it is NULL */
} evo_column;

/* How far a run has come. Counts are since it began; a score that is not known yet is NaN. */
typedef struct evo_standing {
    const char *folder;
    uint64_t generations, evaluations, steps;
    double seconds;
    double best;                  /* the latest generation's best fitness */
    double validation;            /* the champion's score */
    double done;                  /* the share of the nearest counted stop */
    uint64_t total_steps;         /* with those of validation */
    uint64_t validation_failures; /* the champion's failed episodes */
    double mean;                  /* the latest generation's mean fitness */
    uint64_t non_finite;          /* its candidates without a finite one */
    const evo_column *measures;
    int measure_count;
} evo_standing;

/* Zeroed options, or NULL, are the defaults. */
typedef struct evo_train_options {
    const char *out;              /* the run's folder; NULL makes a new one under runs/ */
    const char *const *overrides; /* "KEY=VALUE", as for --set; then NULL */
    /* Played in place of a plugin file. The configuration then needs no "game" section. */
    const evo_plugin *game;
    /* On rank 0, at the start and after each generation. True stops the run, resumably. */
    bool (*on_progress)(void *context, const evo_standing *standing);
    void *context;
    double time_limit;        /* in seconds, after which the run stops resumably */
    bool resume;              /* go on with the run that `out` holds, if it holds one */
    bool catch_signals;       /* during the call, SIGINT, SIGTERM and SIGUSR1 stop it resumably */
    bool accept_changed_game; /* go on although the game has changed */
} evo_train_options;

/* On EVO_OK and EVO_STOPPED, `summary` is set to the JSON that --json prints, for evo_free; else to
 * NULL. `summary` itself may be NULL. */
EVO_API evo_status evo_train_file(const char *config_path, const evo_train_options *options,
                                  char **summary);
EVO_API evo_status evo_train_json(const char *config, const evo_train_options *options,
                                  char **summary);
/* `path` is a run's folder or a checkpoint. */
EVO_API evo_status evo_train_resume(const char *path, const evo_train_options *options,
                                    char **summary);

/* These three apply to the options.game of this thread's later calls.
 *
 * Any JSON that says what the game is, such as its version or its level. A resume compares it, as
 * it does a plugin's file. The text must stay in place; NULL is none. */
EVO_API void evo_describe_game(const char *json);
/* A signal that is sent to the thread while a call of the game outlasts evaluation.timeout or a
 * request to stop. Your handler should make that call return with an error. With 0, the process
 * ends instead. */
EVO_API void evo_interrupt_game_by(int signal);
/* The Gymnasium id that gives the very same game, or NULL. A run records it, and so can be opened
 * without the table. The text must stay in place. */
EVO_API void evo_set_game_id(const char *id);

typedef struct evo_gif {
    const char *bytes;
    size_t size;
    int width, height;
} evo_gif;

/* A Gymnasium environment, as the Python package provides it. A function that returns a text
 * returns NULL, or an error. What it hands over stays in place until its next call. */
typedef struct evo_environment {
    const evo_plugin *table;
    const char *description; /* as for evo_describe_game */
    /* The next episode is rendered, from this step on. */
    const char *(*start_video)(uint32_t first_step);
    const char *(*finish_video)(size_t most_bytes, evo_gif *gif);
    void (*release)(void); /* its last call */
} evo_environment;

/* `keywords` is a JSON object for gymnasium.make; or NULL for the game of evo_set_game_id. */
typedef const char *evo_environment_maker(const char *id, const char *keywords,
                                          evo_environment *environment);

/* What makes the game "gymnasium", for all threads. Without one, that game is refused. */
EVO_API void evo_use_gymnasium(evo_environment_maker *maker);

/* A method of your own, which searches the weights of a layered network. Rank 0 calls it. Each
 * function returns NULL, or the text of an error. What it hands over must stay in place until the
 * next call. */
typedef struct evo_own_method {
    const char *name;
    void *context;
    /* The next generation. `rows->dimensions` comes set to the network's count of weights. */
    const char *(*ask)(void *context, evo_weight_rows *rows);
    /* Their mean scores. Higher is better, and one whose episode failed has -INFINITY. */
    const char *(*tell)(void *context, const double *scores, size_t count);
    /* All that decides its future, for the checkpoint: at the start, and after each tell. */
    const char *(*save)(void *context, const void **bytes, size_t *size);
    /* When a run goes on, before any other call. */
    const char *(*load)(void *context, const void *bytes, size_t size);
    /* Optional. After a tell, networks to validate besides the best, such as a mean. */
    const char *(*nominate)(void *context, evo_weight_rows *rows);
} evo_own_method;

/* This thread's later runs and resumes train by it; NULL goes back to Evocade's methods. Their
 * "method" section then holds only the network's settings, such as "hidden". */
EVO_API void evo_use_method(const evo_own_method *method);

/* Later calls share their work among the ranks of this communicator, which they never send on: they
 * use a copy. Give the address of what MPI_Comm_c2f returns, or NULL for MPI_COMM_WORLD. */
EVO_API void evo_use_communicator(const int *communicator);

/* This process's rank, from 0, and how many there are. Every rank must make its first call of this,
 * of training or of evaluating at the same point, since that starts MPI. Unless the program has
 * started MPI itself, that ends when the process exits. */
EVO_API evo_status evo_ranks(int *rank, int *count);

#ifdef __cplusplus
}
#endif
