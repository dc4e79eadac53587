/* Strength, and the removal of elements whose strength has fallen under the threshold. */
#include "engine/activation/activation.h"

#include "engine/decide/decay.h"
#include "engine/decide/preference.h"

enum { POWERS_KEPT = 1024, LONGEST_GRACE = 64 };

/* No run is as long. */
static const double FAR_FUTURE = 1e15;

static double left_at(const Kernel *kernel, uint64_t age) {
    const Activations *activations = activations_of(kernel);
    double decay = kernel->settings.activation.decay;
    return age < activations->powers.count && decay == activations->settings_used.decay
               ? activations->powers.items[age]
               : decayed((double)age, decay);
}

double activation_strength(const Kernel *kernel, const References *references, uint64_t decision) {
    double strength = 0;
    double counted = 0;
    uint64_t age = 0;
    for (uint32_t i = 0, at = references->latest; i < references->kept; i++) {
        age = decision - references->entries[at].decision;
        strength += references->entries[at].references * left_at(kernel, age);
        counted += references->entries[at].references;
        at = at ? at - 1 : DECISIONS_KEPT - 1;
    }
    if (kernel->settings.activation.petrov && (double)references->total > counted) {
        strength += ((double)references->total - counted) *
                    mean_decayed((double)age, (double)(decision - references->first_decision),
                                 kernel->settings.activation.decay);
    }
    return strength;
}

static bool has_decayed(const Kernel *kernel, const References *references, uint64_t decision) {
    return references->kept && references->entries[references->latest].decision < decision &&
           activation_strength(kernel, references, decision) <
               exp(-kernel->settings.activation.threshold);
}

/* Less than the age at which so many references of one decision fall under the threshold. */
static uint64_t least_lifetime(const ActivationSettings *settings, double references) {
    return (uint64_t)fmax(
        fmin(pow(references * exp(settings->threshold), 1 / settings->decay) - 1, FAR_FUTURE), 0);
}

/* From where the latest references alone are sure to last, by doubling and then halving. */
uint64_t activation_predict_loss(const Kernel *kernel, const References *references,
                                 uint64_t safe) {
    uint64_t sure = references->entries[references->latest].decision +
                    least_lifetime(&kernel->settings.activation,
                                   references->entries[references->latest].references);
    safe = sure > safe ? sure : safe;
    uint64_t step = 1;
    for (; !has_decayed(kernel, references, safe + step); step *= 2) {
        safe += step;
        if ((double)safe > FAR_FUTURE) {
            return safe;
        }
    }
    while ((step /= 2)) {
        safe += has_decayed(kernel, references, safe + step) ? 0 : step;
    }
    return safe + 1;
}

static void look_again(Activations *activations, uint32_t wme, uint64_t decision) {
    heap_set(&activations->due, (Ranked){-(double)decision, 0, wme});
}

/* Makes `powers` and `due` agree with the settings. */
static void follow_settings(Kernel *kernel) {
    Activations *activations = activations_of(kernel);
    const ActivationSettings *settings = &kernel->settings.activation;
    ActivationSettings *used = &activations->settings_used;
    if (used->on && used->decay == settings->decay && used->threshold == settings->threshold &&
        used->forgetting == settings->forgetting && used->petrov == settings->petrov) {
        return;
    }
    *used = *settings;
    activations->grace = (uint64_t)fmin((double)least_lifetime(settings, 1) + 1, LONGEST_GRACE);
    activations->powers.count = 0;
    for (int age = 0; age < POWERS_KEPT; age++) {
        ARRAY_PUSH(activations->powers, decayed(age ? age : 1, settings->decay));
    }
    heap_clear(&activations->due);
    activations->waiting.count = activations->first_waiting = 0;
    for (uint32_t wme = 1; settings->forgetting && wme < activations->standings.count; wme++) {
        if (activation_references(kernel, wme)) {
            look_again(activations, wme, activations->decision);
        }
    }
}

static void count_pending(const Kernel *kernel, References *references) {
    Activations *activations = activations_of(kernel);
    if (references->kept == 0) {
        references->first_decision = activations->decision;
    }
    references->kept += references->kept < DECISIONS_KEPT;
    references->latest = (references->latest + 1) % DECISIONS_KEPT;
    references->entries[references->latest].decision = activations->decision;
    references->entries[references->latest].references = references->pending;
    references->total += references->pending;
    references->pending = 0;
    if (kernel->settings.activation.forgetting) {
        ARRAY_PUSH(activations->waiting, (Wait){references->wme, activations->decision});
    }
}

static void forget(Kernel *kernel, uint32_t wme) {
    bool removed = false;
    for (uint32_t at = wme_at(&kernel->memory, wme)->first_support; at;) {
        uint32_t next = preference_at(kernel, at)->next;
        if (preference_at(kernel, at)->o_supported) {
            preference_remove(kernel, at);
            removed = true;
        }
        at = next;
    }
    activations_of(kernel)->forgotten += removed;
}

/* A linked object is forgotten whole, so that what is left can be retrieved again, and only if all
 * its elements have decayed. */
static void forget_object(Kernel *kernel, Symbol id) {
    FOR_EACH_WME (wme, &kernel->memory, id, WME_PRESENT) {
        const References *references = activation_references(kernel, wme);
        if (!references || !has_decayed(kernel, references, activations_of(kernel)->decision)) {
            return;
        }
    }
    FOR_EACH_WME (wme, &kernel->memory, id, WME_PRESENT) {
        forget(kernel, wme);
    }
}

static void look_at(Kernel *kernel, References *references) {
    Activations *activations = activations_of(kernel);
    Symbol id = wme_at(&kernel->memory, references->wme)->fields[FIELD_ID];
    if (!has_decayed(kernel, references, activations->decision)) {
        look_again(activations, references->wme,
                   activation_predict_loss(kernel, references, activations->decision));
    } else if (kernel->settings.activation.scope == FORGET_ANY) {
        forget(kernel, references->wme);
    } else if (memory_ltm(&kernel->memory, id)) {
        forget_object(kernel, id);
    }
}

static void end_grace(Kernel *kernel) {
    Activations *activations = activations_of(kernel);
    Wait *waits = activations->waiting.items;
    size_t at = activations->first_waiting;
    for (; at < activations->waiting.count &&
           waits[at].since + activations->grace <= activations->decision;
         at++) {
        References *references = activation_references(kernel, waits[at].wme);
        if (references && references->entries[references->latest].decision == waits[at].since) {
            look_at(kernel, references);
        }
    }
    if (at > activations->waiting.count / 2) {
        activations->waiting.count -= at;
        memmove(waits, waits + at, activations->waiting.count * sizeof *waits);
        at = 0;
    }
    activations->first_waiting = at;
}

void activation_end_decision(Kernel *kernel, uint32_t unused) {
    (void)unused;
    Activations *activations = activations_of(kernel);
    follow_settings(kernel);
    while (activations->referenced.count) {
        References *references = activation_references(kernel, ARRAY_POP(activations->referenced));
        if (references && references->pending) {
            count_pending(kernel, references);
        }
    }
    end_grace(kernel);
    Heap *due = &activations->due;
    while (due->entries.count && -due->entries.items[0].key <= (double)activations->decision) {
        References *references = activation_references(kernel, heap_pop(due).item);
        if (references) {
            look_at(kernel, references);
        }
    }
    activations->decision++;
    kernel_commit(kernel);
}
