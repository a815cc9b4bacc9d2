#pragma once

#include <string>

#include "app/gui/document/job_runner.h"
#include "widgets/pixels/picture_store.h"

namespace batchscope::gui {

/// Restores the pictures that the store asks for, a few at a time, for as long as the store lives.
/// No other job may use `tag`.
void servePictures(widgets::PictureStore& store, JobRunner& jobs, const std::string& tag);

}  // namespace batchscope::gui
