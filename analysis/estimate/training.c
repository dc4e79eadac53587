#include "analysis/estimate/training.h"

#include "protocols/sha256.h"

#include <string.h>

Fingerprint protocol_fingerprint(const Protocol *protocol) {
    Text text = {0};
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        task_print_state(trial->task, &trial->start, &text);
        text_add_char(&text, ' ');
        task_print_state(trial->task, &trial->goal, &text);
        for (size_t m = 0; m < trial->moves.count; m++) {
            double time_ms = trial->moves.items[m].time_ms;
            text_add_char(&text, ' ');
            task_print_move(trial->task, &trial->moves.items[m].move, &text);
            text_addf(&text, "@%.0f", isnan(time_ms) ? -1 : time_ms);
        }
        text_add_char(&text, '\n');
    }
    Fingerprint fingerprint = {{0}};
    memcpy(fingerprint.hex, sha256_of(text_string(&text), text.length).hex,
           sizeof fingerprint.hex - 1);
    text_free(&text);
    return fingerprint;
}

bool model_trained_on(const ModelInfo *model, const Protocol *protocol) {
    if (model->training_subject_count == 0) {
        return false;
    }
    Fingerprint fingerprint = protocol_fingerprint(protocol);
    for (int i = 0; i < model->training_subject_count; i++) {
        if (strcmp(model->training_subjects[i], fingerprint.hex) == 0) {
            return true;
        }
    }
    return false;
}
