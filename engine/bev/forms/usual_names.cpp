#include "engine/bev/forms/usual_names.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/core/options.h"
#include "engine/intake/list_items.h"

namespace batchscope::bev {
namespace {

using intake::Field;
using options::detail::words;

int64_t rankOfField(const Field* field) {
  return field != nullptr && field->tensor() != nullptr ? field->tensor()->rank() : -1;
}

/// Returns the name of a list whose items are the first arguments of bev_pool_v2, if there is one.
std::optional<std::string> listOfArguments(const std::vector<Field>& fields) {
  for (size_t first = 0; first + 5 < fields.size(); ++first) {
    const auto isItem = [&](size_t item, int64_t leastRank, int64_t mostRank) {
      const Field& field = fields[first + item];
      return rankOfField(&field) >= leastRank && rankOfField(&field) <= mostRank &&
             field.name == names::join(names::parentOf(fields[first].name), std::to_string(item));
    };
    const auto sizeOf = [&](size_t item) { return fields[first + item].tensor()->size(); };
    if (isItem(0, 4, 5) && isItem(1, 4, 5) && isItem(2, 1, 1) && isItem(3, 1, 1) &&
        isItem(4, 1, 1) && sizeOf(2) == sizeOf(4) && isFloat(fields[first].tensor()->dtype())) {
      return std::string(names::parentOf(fields[first].name));
    }
  }
  return std::nullopt;
}

class Renamer {
 public:
  explicit Renamer(const intake::Batch& dumped) : dumped_(dumped), renamed_{dumped} {}

  Renamed run() {
    unwrapContainers();
    nameBounds();
    if (const std::optional<std::string> list = listOfArguments(fields())) {
      nameItems(*list, words("depth", "feat", "ranks_depth", "ranks_feat", "ranks_bev",
                             "bev_feat_shape", "interval_starts", "interval_lengths"));
    }
    nameImageInputs();
    nameFusionsTensors();
    addBatchAxis();
    for (const auto& [usual, other] : {std::pair{"imgs", "img"},
                                       {"imgs", "images"},
                                       {"feat", "tran_feat"},
                                       {"input_size", "image_size"},
                                       {"gt_boxes", "gt_bboxes_3d"},
                                       {"cam_names", "camera_names"}}) {
      rename(other, usual);
    }
    return std::move(renamed_);
  }

 private:
  std::vector<Field>& fields() { return renamed_.batch.fields; }

  const Field* fieldNamed(std::string_view word) {
    const auto found = std::ranges::find(fields(), word, &Field::roleName);
    return found != fields().end() ? &*found : nullptr;
  }

  void setName(Field& field, std::string name) {
    renamed_.used.push_back(dumped_.fields[&field - fields().data()].name);
    field.name = std::move(name);
  }

  /// Renames a tensor or a list, unless the new name is taken. Returns whether it has.
  bool rename(std::string_view from, std::string_view to) {
    if (fieldNamed(to) != nullptr || fieldNamed(from) == nullptr) {
      return false;
    }
    for (Field& field : fields()) {
      if (field.roleName() == from) {
        const std::string_view holder = names::withoutIndices(field.name);
        setName(field, names::join(names::parentOf(holder), to) + field.name.substr(holder.size()));
      }
    }
    return true;
  }

  /// mmcv wraps a collated value in a DataContainer, and mmdetection3d wraps boxes in a class.
  void unwrapContainers() {
    for (Field& field : fields()) {
      std::string name = field.name;
      for (const std::string_view wrapper : {"._data.0", "._data"}) {
        if (const size_t place = name.find(wrapper); place != std::string::npos) {
          name.erase(place, wrapper.size());
        }
      }
      field.name = name.ends_with(".tensor") && name.find("gt_bboxes_3d") != std::string::npos
                       ? std::string(names::parentOf(name))
                       : name;
    }
  }

  /// BEVDet keeps its bounds as `grid_config = {x, y, z, depth}`, where `depth` is a bound and not
  /// the tensor of weights.
  void nameBounds() {
    for (Field& field : fields()) {
      const std::string list(holderOf(field));
      for (const std::string_view axis : {"x", "y", "z", "depth"}) {
        if (!field.isMapped && names::endsIn(list, fmt::format("grid_config.{}", axis))) {
          setName(field, fmt::format("{}.{}bound{}", names::parentOf(list), axis.front(),
                                     field.name.substr(list.size())));
        }
      }
    }
  }

  void nameItems(const std::string& list, std::span<const std::string_view> itemNames) {
    for (size_t item = 0; item < itemNames.size(); ++item) {
      const std::string own = names::join(list, std::to_string(item));
      const bool isTaken = fieldNamed(itemNames[item]) != nullptr;
      for (Field& field : fields()) {
        if (!isTaken && (field.name == own || names::below(field.name, own))) {
          setName(field, std::string(itemNames[item]) + field.name.substr(own.size()));
        }
      }
    }
  }

  /// Since version 2.1, BEVDet's `img_inputs` has 4 × 4 poses of the cameras and of the car.
  /// Earlier versions have rotations and translations in those two places.
  void nameImageInputs() {
    const Field* first = fieldNamed("img_inputs");
    if (first == nullptr || first + 1 == fields().data() + fields().size() ||
        rankOfField(first + 1) < 3) {
      return;
    }
    const std::string list(names::parentOf(first->name));
    const bool hasPoses = first[1].tensor()->shape().back() == 4;
    const auto itemNames =
        hasPoses
            ? words("imgs", "sensor2ego", "ego2global", "intrins", "post_rots", "post_trans", "bda")
            : words("imgs", "rots", "trans", "intrins", "post_rots", "post_trans", "bda");
    // BEVDepth has its depth maps in the last place.
    const Field* last = fields().data() + fields().size() - first > 6 ? first + 6 : nullptr;
    const bool hasBda = rankOfField(last) >= 2 && last->tensor()->shape().back() <= 4;
    nameItems(list, std::span(itemNames).first(hasBda ? 7 : 6));
  }

  void nameFusionsTensors() {
    if (fieldNamed("geom_feats") == nullptr && rankOfField(fieldNamed("feats")) == 2 &&
        rankOfField(fieldNamed("coords")) == 2) {
      rename("coords", "geom_feats");
    }
    if (rankOfField(fieldNamed("geom_feats")) == 2) {
      rename("feats", "x");
      renamed_.isBevFusion = true;
    } else if (rename("geom_feats", "coor")) {
      renamed_.isBevFusion = true;
    }
    if (!rename("camera2lidar", "sensor2ego") && !rename("cam2lidar", "sensor2ego")) {
      return;
    }
    renamed_.isBevFusion = true;
    for (const auto& [usual, other] : {std::pair{"intrins", "camera_intrinsics"},
                                       {"intrins", "cam2img"},
                                       {"intrins", "cam_intrinsic"},
                                       {"post_rots", "img_aug_matrix"},
                                       {"bda", "lidar_aug_matrix"}}) {
      rename(other, usual);
    }
  }

  /// A dataset's sample has not been collated yet, so its calibration lacks the batch axis.
  void addBatchAxis() {
    if (rankOfField(fieldNamed("sensor2ego")) != 3 && rankOfField(fieldNamed("rots")) != 3) {
      return;
    }
    for (Field& field : fields()) {
      if (field.tensor() != nullptr &&
          std::ranges::count(
              words("sensor2ego", "rots", "trans", "intrins", "post_rots", "post_trans", "bda"),
              field.roleName()) > 0) {
        Shape shape = field.tensor()->shape();
        shape.insert(shape.begin(), 1);
        field.content = field.tensor()->reshaped(shape);
      }
    }
  }

  const intake::Batch& dumped_;
  Renamed renamed_;
};

}  // namespace

bool mayNeedRenaming(const std::vector<Field>& fields) {
  const auto isTelling = [](const Field& field) {
    return field.tensor() != nullptr &&
           std::ranges::any_of(words("2lidar", "img_inputs", "geom_feats", "coor"),
                               [&field](std::string_view word) {
                                 return field.name.find(word) != std::string::npos;
                               });
  };
  return std::ranges::any_of(fields, isTelling) || listOfArguments(fields);
}

Renamed withUsualNames(const intake::Batch& dumped) {
  return Renamer(dumped).run();
}

}  // namespace batchscope::bev
