#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "engine/bev/declarations.h"
#include "engine/bev/numbers.h"
#include "engine/core/context.h"
#include "kernels/bev/camera.h"

namespace batchscope::bev {

/// A tensor of the dump, or null if the dump has no such tensor.
using Given = std::shared_ptr<const NamedTensor>;

/// The tensors and settings of one call of the operator, found but not yet read.
struct PoolingInput {
  Settings settings;

  Given depth;
  Given feat;
  Given ranksDepth;  ///< It is null, as are the four below, if the ranks are to be built.
  Given ranksFeat;
  Given ranksBev;
  Given starts;
  Given lengths;
  Given gradOut;  ///< It is null, as are the three below, without depth and feat.
  Given output;
  Given gradDepth;
  Given gradFeat;

  Given poses;
  Given rotations;  ///< Together with `translations`, it takes the place of `poses`.
  Given translations;
  Given intrinsics;
  Given imageRotations;
  Given imageShifts;
  Given augmentation;

  std::array<Bound, 4> bounds;  ///< These are the bounds of x, y, z and depth.
  Numbers inputSize;
  Numbers downsample;
  Numbers gridShape;

  /// These are BEVFusion's ready-made products, which `depth`, `feat` and the ranks then stand for.
  Given products;
  Given coordinates;  ///< It is set if the ranks were made from these places of the points.
  /// If it is set, grid tensors have x before y, and the poses lead to a lidar's frame.
  bool isBevFusion = false;
  /// It names the common grid that some bounds come from, if any do.
  std::string_view standInGrid;
  bool isSizeGuessed = false;

  Given photos;
  std::vector<Given> lidarPoints;  ///< Like `boxes`, it has a tensor for each sample, or is empty.
  std::vector<Given> boxes;
  std::vector<std::string> cameraNames;
  std::vector<std::string> notes;
  std::vector<std::string> usedFields;  ///< These are the batch's own names for all of the above.

  GridFrame gridFrame() const;
  Mode mode() const;

  /// Returns the names of what is still lacking for the geometry to be known.
  std::vector<std::string> geometryLacks() const;

  bool hasGeometry() const { return geometryLacks().empty(); }
};

/// Returns whether some tensors hold cell ranks, or a calibration to build them from.
bool areForPooling(const std::vector<intake::Field>& fields);
bool hasBevInput(const intake::Batch& batch);

/// Finds the input of a pooling in a batch. Throws Error, naming what is missing or wrong, unless
/// there is enough to pool or to build ranks.
PoolingInput findInput(const Context& context, const intake::Batch& dumped);

/// Returns the batch with other bounds, and without the ranks, shape and results that belong to its
/// own bounds.
intake::Batch onTrialGrid(intake::Batch batch, Settings bounds);

/// Copies the dump's bounds and sizes into the batch's settings, for a form to show. They are
/// shortened there, so pooling itself reads the tensors.
void showStoredBounds(const Context& context, intake::Batch& batch);

}  // namespace batchscope::bev
