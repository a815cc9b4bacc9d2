#pragma once

#include <string>

#include "app/gui/document/job_runner.h"
#include "widgets/pixels/picture_store.h"

namespace batchscope::gui {

/// Restores what the store asks for, a few pictures at a time, for as long as the store lives.
/// `tag` must be the store's own.
void servePictures(widgets::PictureStore& store, JobRunner& jobs, const std::string& tag);

}  // namespace batchscope::gui
