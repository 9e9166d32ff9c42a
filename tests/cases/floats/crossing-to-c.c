#include "ceesafe_exports.h"

double sample_fill(struct Sample *sample, float weight);

double sample_fill(struct Sample *sample, float weight) {
    sample->weight = weight;
    sample->values[1] = sample_scale(sample->values[0], weight);
    return sample->values[0] + sample->values[1];
}
