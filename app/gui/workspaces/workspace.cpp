#include "app/gui/workspaces/workspace.h"

#include <array>

#include "engine/formats/output_file.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {

void Workspace::submitExport(const Document& document, JobRunner& jobs, const std::string& path,
                             const std::function<void(const Context&)>& write) {
  // Each path has a tag of its own, so that one export never calls off another.
  jobs.submit(
      std::string(exportTag) + path,
      [write, path,
       inputs = std::array{document.dump(), document.other()}](const Context& context) {
        for (const std::shared_ptr<const Dump>& input : inputs) {
          formats::requireOtherFile(path, input ? input->source : "");
        }
        write(context);
        return path;
      },
      [this](const std::string& written) {
        Q_EMIT exported(tr("Wrote %1").arg(widgets::shown(written)));
      },
      [this](const QString& message) {
        Q_EMIT exportFailed(tr("%1 Nothing was exported.").arg(message));
      });
}

QString Workspace::deviceAndTime(const JobRunner& jobs) {
  return tr("%1 · %2 ms").arg(jobs.deviceDescription()).arg(jobs.milliseconds(), 0, 'f', 1);
}

}  // namespace batchscope::gui
