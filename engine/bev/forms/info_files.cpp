#include "engine/bev/forms/info_files.h"

#include <algorithm>
#include <unordered_map>

#include "engine/bev/matrices.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/list_items.h"

namespace batchscope::bev {
namespace {

/// Returns whether a field is the pose of a camera: `cams.NAME.sensor2lidar_rotation` in the old
/// format, and `images.NAME.lidar2cam` in the new one.
bool isPoseInInfo(const intake::Field& field) {
  const std::string_view group = names::lastPart(names::parentOf(names::parentOf(field.name)));
  return field.tensor() != nullptr &&
         ((group == "cams" && field.name.ends_with(".sensor2lidar_rotation")) ||
          (group == "images" && field.name.ends_with(".lidar2cam")));
}

struct InfoSample {
  std::string name;
  std::vector<std::string> cameras;  ///< These are their whole names.

  std::vector<std::string_view> cameraNames() const {
    std::vector<std::string_view> own(cameras.size());
    std::ranges::transform(cameras, own.begin(), names::lastPart);
    return own;
  }
};

std::vector<InfoSample> samplesOfInfo(const std::vector<intake::Field>& fields) {
  std::vector<InfoSample> samples;
  for (const intake::Field& field : fields) {
    if (isPoseInInfo(field)) {
      const std::string_view camera = names::parentOf(field.name);
      const std::string_view sample = names::parentOf(names::parentOf(camera));
      if (samples.empty() || samples.back().name != sample) {
        samples.push_back({std::string(sample)});
      }
      samples.back().cameras.emplace_back(camera);
    }
  }
  return samples;
}

class InfoReader {
 public:
  InfoReader(const Context& context, const intake::Batch& dumped) : context_(context) {
    for (const intake::Field& field : dumped.fields) {
      fields_[field.name] = &field;
    }
  }

  void addCamera(const std::string& camera) {
    Matrix3 rotation;
    Vector3 shift;
    if (fields_.contains(camera + ".lidar2cam")) {
      const HostArray<double> inverse = valuesOf(camera + ".lidar2cam", {12, 16});
      rotation = inverseOf(matrixAt(inverse.data(), 4));
      shift = Vector3() - rotation * Vector3{inverse[3], inverse[7], inverse[11]};
    } else {
      rotation = matrixAt(valuesOf(camera + ".sensor2lidar_rotation", {9}).data(), 3);
      const HostArray<double> stored = valuesOf(camera + ".sensor2lidar_translation", {3});
      shift = {stored[0], stored[1], stored[2]};
    }
    const auto& [x, y, z] = rotation;
    poses.insert(poses.end(), {x.x, x.y, x.z, shift.x, y.x, y.y, y.z, shift.y, z.x, z.y, z.z,
                               shift.z, 0, 0, 0, 1});

    std::string name = camera + ".cam2img";
    for (const char* other : {".cam_intrinsic", ".camera_intrinsics"}) {
      if (fields_.contains(camera + other)) {
        name = camera + other;
      }
    }
    const HostArray<double> stored = valuesOf(name, {9, 12, 16});
    const auto [a, b, c] = matrixAt(stored.data(), stored.size() == 9 ? 3 : 4);
    intrinsics.insert(intrinsics.end(), {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
  }

  /// Returns a sample's boxes as rows of seven. Datasets that also have boxes in the image, such as
  /// KITTI, keep these in a camera's frame, so theirs are left out.
  std::vector<double> boxesOf(const std::string& sample) const {
    std::vector<double> boxes;
    const auto append = [&](const Tensor& tensor) {
      const HostArray<double> values = context_.realsOnHost(tensor);
      const int64_t width = tensor.rank() > 0 ? tensor.shape().back() : 0;
      for (int64_t first = 0; width >= 7 && first < values.size(); first += width) {
        boxes.insert(boxes.end(), values.begin() + first, values.begin() + first + 7);
      }
    };
    if (const Tensor* all = tensorNamed(names::join(sample, "gt_boxes"))) {
      append(*all);
    }
    for (int64_t number = 0; !fields_.contains(names::join(sample, "instances.0.bbox")); ++number) {
      const Tensor* box =
          tensorNamed(names::join(sample, fmt::format("instances.{}.bbox_3d", number)));
      if (box == nullptr) {
        break;
      }
      append(*box);
    }
    return boxes;
  }

  /// Returns the height and the width of a camera's image, if the file has them.
  std::vector<double> imageSizeOf(const std::string& camera) const {
    std::vector<double> size;
    for (const char* key : {".height", ".width"}) {
      const auto found = fields_.find(camera + key);
      if (const std::optional<double> number =
              found != fields_.end() ? numberIn(*found->second) : std::nullopt) {
        size.push_back(*number);
      }
    }
    return size;
  }

  std::vector<double> poses;
  std::vector<double> intrinsics;

 private:
  const Tensor* tensorNamed(const std::string& name) const {
    const auto found = fields_.find(name);
    return found != fields_.end() ? found->second->tensor() : nullptr;
  }

  HostArray<double> valuesOf(const std::string& name, std::initializer_list<int64_t> sizes) const {
    const Tensor* tensor = tensorNamed(name);
    if (tensor == nullptr || std::ranges::count(sizes, tensor->size()) == 0) {
      fail("{} is {}, so that camera has no whole calibration. Make the info file again.", name,
           tensor != nullptr ? tensor->typeText() : "missing");
    }
    return context_.realsOnHost(*tensor);
  }

  const Context& context_;
  std::unordered_map<std::string_view, const intake::Field*> fields_;
};

}  // namespace

bool isInfoFile(const std::vector<intake::Field>& fields) {
  return std::ranges::any_of(fields, isPoseInInfo);
}

Renamed rigOfInfoFile(const Context& context, const intake::Batch& dumped) {
  constexpr int64_t mostSamples = 8;
  const std::vector<InfoSample> samples = samplesOfInfo(dumped.fields);
  const std::vector<std::string_view> cameras = samples.front().cameraNames();
  Renamed rig{.batch = {.settings = dumped.settings}, .isBevFusion = true};
  const auto add = [&rig](const std::string& name, Shape shape, const std::vector<double>& values) {
    rig.batch.fields.push_back(
        {{name, Tensor(DType::Float64, std::move(shape), HostArray<double>::copyOf(values))},
         name});
  };
  InfoReader reader(context, dumped);
  int64_t count = 0;
  for (; count < std::min(std::ssize(samples), mostSamples) &&
         samples[count].cameraNames() == cameras;
       ++count) {
    for (const std::string& camera : samples[count].cameras) {
      reader.addCamera(camera);
    }
    const std::vector<double> boxes = reader.boxesOf(samples[count].name);
    add(fmt::format("gt_boxes.{}", count), {std::ssize(boxes) / 7, 7}, boxes);
  }
  add("sensor2ego", {count, std::ssize(cameras), 4, 4}, reader.poses);
  add("intrins", {count, std::ssize(cameras), 3, 3}, reader.intrinsics);
  if (const std::vector<double> size = reader.imageSizeOf(samples.front().cameras.front());
      size.size() == 2) {
    add("input_size", {2}, size);
  }
  // The images have their full size, and a coarse frustum shows as much of the rig.
  add("downsample", {1}, {32});
  for (size_t camera = 0; camera < cameras.size(); ++camera) {
    rig.batch.fields.push_back(
        {{fmt::format("cam_names.{}", camera), Attribute(std::string(cameras[camera]))}});
  }
  if (count < std::ssize(samples)) {
    rig.batch.notes.push_back(fmt::format("the first {} of {}; --select {} gives the next", count,
                                          counted(std::ssize(samples), "sample"),
                                          samples[count].name));
  }
  rig.used.resize(dumped.fields.size());
  std::ranges::transform(dumped.fields, rig.used.begin(), &intake::Field::name);
  return rig;
}

}  // namespace batchscope::bev
