/* A program that keeps its own HDF5 file open while it trains, and leaves the closing to HDF5's
 * clean-up at exit. It stands in for HDF5's H5Fcreate, to see which threads call that. */
#include <evocade/evocade.h>

#include <dlfcn.h>
#include <hdf5.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(condition)                                                                            \
    ((condition) ? (void)0 : (fprintf(stderr, "%s: %s\n", #condition, evo_last_error()), abort()))

static pthread_t host;
static int files, errors;

EVO_API hid_t H5Fcreate(const char *name, unsigned flags, hid_t creation, hid_t access) {
    hid_t (*real)(const char *, unsigned, hid_t, hid_t);
    *(void **)&real = dlsym(RTLD_NEXT, "H5Fcreate");
    MUST(pthread_equal(pthread_self(), host));
    files++;
    return real(name, flags, creation, access);
}

static herr_t count_error(hid_t stack, void *context) {
    (void)stack, (void)context;
    return ++errors;
}

static bool write_row(void *file, const evo_standing *standing) {
    char name[32];
    snprintf(name, sizeof name, "generation %d", (int)standing->generations);
    MUST(H5Gcreate2(*(hid_t *)file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT) >= 0);
    return false;
}

int main(void) {
    char *summary;
    host = pthread_self();
    struct sigaction before, after; /* loading an MPI may have set a handler already */
    MUST(sigaction(SIGSEGV, NULL, &before) == 0);
    /* The first use of HDF5 is Evocade's. */
    const char *config = "{\"game\": {\"plugin\": \"echo.so\"}, \"method\": {\"name\": \"ga\"}, "
                         "\"stop\": {\"generations\": 2}}";
    MUST(evo_train_json(config, &(evo_train_options){.out = "run"}, NULL) == EVO_OK);

    hid_t own = H5Fcreate("own.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    MUST(own >= 0 && H5Eset_auto2(H5E_DEFAULT, count_error, NULL) >= 0);
    MUST(H5Fopen("run/checkpoints/gen-000002.h5", H5F_ACC_RDONLY, H5P_DEFAULT) >= 0);
    evo_train_options options = {.overrides = (const char *[]){"stop.generations=5", NULL},
                                 .on_progress = write_row,
                                 .context = &own};
    MUST(evo_train_resume("run", &options, &summary) == EVO_OK && files == 6);
    evo_free(summary);

    evo_agent *agent;
    MUST(evo_agent_load("damaged.h5", &agent) == EVO_BAD_INPUT && errors == 0);
    MUST(H5Gopen2(own, "missing", H5P_DEFAULT) < 0 && errors == 1);
    MUST(sigaction(SIGSEGV, NULL, &after) == 0 && after.sa_handler == before.sa_handler);
    return 0;
}
