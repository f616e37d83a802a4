#include "cli/views/recording.h"

void evo_recording_free(evo_recording *recording) {
    free(recording->frames);
    free(recording->shapes);
}

static evo_status add_frame(evo_recording *recording, const evo_stepper *stepper,
                            evo_scene *scene) {
    EVO_TRY(evo_checked_scene(stepper, &recording->extent, scene));
    EVO_TRY(EVO_RESERVE(recording->frames, recording->capacity, recording->count + 1));
    EVO_TRY(EVO_RESERVE(recording->shapes, recording->shape_capacity,
                        recording->shape_count + scene->count + 1));
    recording->width = scene->width;
    recording->height = scene->height;
    recording->outcome = evo_stepper_outcome(stepper);
    recording->reached_end = stepper->over;
    recording->frames[recording->count++] = (evo_recorded_frame){
        recording->shape_count, scene->count, stepper->steps, recording->outcome.score};
    memcpy(recording->shapes + recording->shape_count, scene->shapes,
           scene->count * sizeof(evo_shape));
    recording->shape_count += scene->count;
    return EVO_OK;
}

static void drop_every_other_frame(evo_recording *recording) {
    size_t kept = 0;
    recording->shape_count = 0;
    for (size_t i = 0; i < recording->count; i += 2) {
        evo_recorded_frame frame = recording->frames[i];
        memmove(recording->shapes + recording->shape_count, recording->shapes + frame.first,
                frame.count * sizeof(evo_shape));
        frame.first = recording->shape_count;
        recording->frames[kept++] = frame;
        recording->shape_count += frame.count;
    }
    recording->count = kept;
    recording->stride *= 2;
}

evo_status evo_start_at_step(evo_stepper *stepper, const evo_model *model, evo_span agent,
                             evo_episode episode, uint32_t step) {
    EVO_TRY(evo_stepper_start(stepper, model, agent, episode));
    while (stepper->steps < step && !stepper->over) EVO_TRY(evo_stepper_step(stepper, NULL));
    if (!stepper->over) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "the episode is over after %u steps", stepper->steps);
}

evo_status evo_record_episode(evo_recording *recording, const evo_model *model, evo_span agent,
                              evo_episode episode, evo_recording_options options) {
    EVO_AUTO(evo_stepper) stepper = {0};
    EVO_AUTO_FREE evo_scene *scene = NULL;
    EVO_TRY(EVO_NEW(scene, 1));
    EVO_TRY(evo_start_at_step(&stepper, model, agent, episode, options.first_step));
    recording->steps_a_second = evo_steps_a_second(model);
    recording->stride = (recording->steps_a_second + options.most_frames_a_second - 1) /
                        options.most_frames_a_second;

    for (uint32_t step = 0; !stepper.over && (!options.steps || step < options.steps); step++) {
        if (step % recording->stride == 0) EVO_TRY(add_frame(recording, &stepper, scene));
        if (recording->count > 2 && (recording->count > options.most_frames ||
                                     recording->shape_count > options.most_shapes))
            drop_every_other_frame(recording);
        EVO_TRY(evo_stepper_step(&stepper, NULL));
    }
    EVO_TRY(add_frame(recording, &stepper, scene));
    evo_extent_place(&recording->extent, recording->shapes, recording->shape_count);
    return EVO_OK;
}
