#include "app/gui/document/open_job.h"

#include <filesystem>

#include "engine/audit/report.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"

namespace batchscope::gui {
namespace {

/// Returns a path that ends in a name, since the window shows a folder by its name even if it was
/// reached as `.` or through its mapping file.
std::string tidyPathOf(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path path(name);
  const bool isUnnamed = !path.has_filename() || path.filename() == "." ||
                         path.filename() == profiling::mappingFileName;
  return isUnnamed
             ? std::filesystem::absolute(path, ignored).lexically_normal().parent_path().string()
             : name;
}

}  // namespace

OpenedInput openForWindow(const session::Session& session, session::Locator locator,
                          Progress& progress) {
  using session::InputKind;
  const std::string tidy = locator.isFile() ? tidyPathOf(locator.name) : locator.name;
  if (tidy != locator.name) {
    const InputKind kind = session::kindOf(locator.name, session.settings());
    locator.name = kind == InputKind::Profile || kind == InputKind::Tree ? tidy : locator.name;
  }
  OpenedInput opened{session.open(locator, progress)};
  session::OpenInput& input = opened.input;
  // A stray Ctrl+V must not put nothing in the place of what is open.
  if (locator.text && input.dump->tensors().empty()) {
    fail("The pasted text holds no tensor. Copy one as Python prints it.");
  }
  if (input.profile) {
    requireNoFlatPointer(*input.profile);
  }
  if (input.tree && trtllm::hasSpecFlag(session.settings())) {
    opened.spec = trtllm::specOf(session.settings());
  }
  if (input.run) {
    input.name = locator.isFile() ? tidy : input.name;
    opened.run = std::make_shared<const RunOrigin>(RunOrigin{
        *input.run, input.run->isReport ? audit::readReportHeader(input.run->path) : std::nullopt});
    opened.settingsOfReport = aboutFile(input.name, [&opened] { return opened.run->settings(); });
  }
  return opened;
}

}  // namespace batchscope::gui
