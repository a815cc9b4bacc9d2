#pragma once

// Finds what has a known role and cannot be used, so that it never passes for absent.

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Returns the dump with what only looks like a role's tensor marked as skipped: the pieces of a
/// sparse or quantized tensor, and the tuples of an unknown object that --map does not name.
Dump withoutLookalikes(Dump dump, const Settings& settings);

/// Returns a plain value for a message, with any character that only looks right spelt out.
std::string valueText(const Attribute& value);

/// Adds a defect if a tensor that should hold whole numbers has a fraction or a NaN.
void findFraction(const Context& context, const std::string& origin, const Tensor& tensor,
                  std::vector<Defect>& defects);

/// Adds to the batch what has the name of a role and cannot be used in it. A tensor of the wrong
/// shape is left to the rules. A role that holds only null is absent, as None is to a model.
void findDefects(const Context& context, Batch& batch);

}  // namespace batchscope::intake
