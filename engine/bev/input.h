#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "engine/bev/declarations.h"
#include "engine/bev/numbers.h"
#include "engine/core/context.h"

namespace batchscope::bev {

/// Null if the dump has no such tensor.
using Given = std::shared_ptr<const NamedTensor>;

/// The tensors and settings of one call of the operator, found but not yet read.
struct PoolingInput {
  Settings settings;

  Given depth;
  Given feat;
  Given ranksDepth;  ///< null, with the four below, if the ranks are to be built
  Given ranksFeat;
  Given ranksBev;
  Given starts;
  Given lengths;
  Given gradOut;  ///< null, with the three below, without depth and feat
  Given output;
  Given gradDepth;
  Given gradFeat;

  Given poses;
  Given rotations;  ///< with translations, in the place of poses
  Given translations;
  Given intrinsics;
  Given imageRotations;
  Given imageShifts;
  Given augmentation;

  std::array<Bound, 4> bounds;  ///< x, y, z, depth
  Numbers inputSize;
  Numbers downsample;
  Numbers gridShape;

  Mode mode() const;

  /// The names of what geometry still needs.
  std::vector<std::string> geometryLacks() const;

  bool hasGeometry() const { return geometryLacks().empty(); }
};

/// Returns whether some tensors hold cell ranks, or a calibration to build them from.
bool areForPooling(const std::vector<intake::Field>& fields);
bool hasBevInput(const intake::Batch& batch);

/// Throws Error, naming what is missing or wrong, unless there is enough to pool or to build ranks.
PoolingInput findInput(const Context& context, const intake::Batch& dumped);

/// The batch with other bounds, and without the ranks, shape and results that belong to its own.
intake::Batch onTrialGrid(intake::Batch batch, Settings bounds);

/// Copies the dump's bounds and sizes into the batch's settings, for a form to show. They are
/// shortened there, so pooling itself reads the tensors.
void showStoredBounds(const Context& context, intake::Batch& batch);

}  // namespace batchscope::bev
