// How each op becomes steps of a plan. A function that answers false has added nothing, and leaves the op to its
// kernel in src/ops.
#pragma once

#include "engine/planner.h"

namespace pdopt::engine {

// Chooses among the functions below.
bool plan_tuned(Planner& planner, Node& node);

bool plan_elementwise(Planner& planner, Node& node);
bool plan_convolution(Planner& planner, Node& node);
bool plan_product(Planner& planner, Node& node);
bool plan_pool(Planner& planner, Node& node);
bool plan_reduction(Planner& planner, Node& node);
bool plan_arg_max(Planner& planner, Node& node);
bool plan_resize(Planner& planner, Node& node);
bool plan_softmax(Planner& planner, Node& node);
bool plan_layer_norm(Planner& planner, Node& node);
bool plan_group_norm(Planner& planner, Node& node);

// These are for any element type.
bool plan_view(Planner& planner, Node& node);
bool plan_join(Planner& planner, Node& node);
bool plan_shuffle(Planner& planner, Node& node);
bool plan_gather(Planner& planner, Node& node);
bool plan_pad(Planner& planner, Node& node);

// Runs the op's own kernel, on plain tensors.
void plan_reference(Planner& planner, Node& node);
// The same for an op whose results get their sizes only then.
void plan_unsized(Planner& planner, Node& node);

}  // namespace pdopt::engine
