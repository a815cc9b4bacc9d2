#include "app/gui/packing_workspace.h"

#include <QLabel>
#include <QStackedLayout>
#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/packing/pack.h"
#include "widgets/common/plain_text.h"
#include "widgets/packing/packing_details.h"
#include "widgets/packing/packing_page.h"

namespace batchscope::gui {
namespace {

using packing::PackedView;
using widgets::shown;

constexpr const char* packJob = "pack";
constexpr const char* searchJob = "search";

/// "1200", or "1200:1300" as in Python. Separators may be typed as the window shows them.
IndexRange slotsNamed(std::string place, int64_t slotCount) {
  std::erase_if(place, [](char letter) { return letter == ',' || letter == ' ' || letter == '_'; });
  const size_t colon = place.find(':');
  const std::optional<int64_t> first = parseInteger(place.substr(0, colon));
  if (first && *first >= 0 && *first < slotCount) {
    const std::optional<int64_t> end =
        colon == std::string::npos ? *first + 1 : parseInteger(place.substr(colon + 1));
    if (end && *end > *first && *end <= slotCount) {
      return {*first, *end};
    }
  }
  fail("There is no slot \"{}\". Give one from 0 to {}, or a range such as 0:{}.", place,
       slotCount - 1, slotCount);
}

}  // namespace

PackingWorkspace::PackingWorkspace(Document& document, JobRunner& jobs,
                                   widgets::SelectionModel& selection, QWidget* parent)
    : Workspace(parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::PackingState(selection, this)),
      page_(new widgets::PackingPage(*state_)),
      placeholder_(widgets::mutedLabel({})),
      pages_(new QStackedLayout(this)) {
  placeholder_->setAlignment(Qt::AlignCenter);
  placeholder_->setWordWrap(true);
  pages_->addWidget(placeholder_);
  pages_->addWidget(page_);
  setFocusProxy(page_);

  connect(&document, &Document::dumpChanged, this, [this](bool reloaded) {
    jobs_.drop(packJob);
    if (!reloaded) {
      clear();
    }
  });
  connect(&document, &Document::settingsChanged, this, [this] { jobs_.drop(packJob); });
  connect(&document, &Document::batchChanged, this, &PackingWorkspace::repack);
  connect(&document, &Document::intakeFailed, this, &PackingWorkspace::showNothingPacked);
  connect(&selection, &widgets::SelectionModel::changed, this, &Workspace::detailsChanged);
  connect(page_, &widgets::PackingPage::searchRequested, this, &PackingWorkspace::search);
}

OptionList PackingWorkspace::inapplicableOptions(const Settings& settings) const {
  return packing::inapplicableOptions(settings);
}

Outcome PackingWorkspace::outcome() const {
  if (!hasResult()) {
    return {.whatWasChecked = tr("Nothing has been checked.")};
  }
  const packing::PackSummary& summary = state_->view()->summary;
  QString checked = tr("Packing raised no warning.");
  if (!summary.notes.empty()) {
    checked += shown(fmt::format(" Note: {}.", fmt::join(summary.notes, "; ")));
  }
  return {shown(summary.headline()), summary.findings, checked, device_};
}

widgets::Details PackingWorkspace::details() const {
  return hasResult() ? widgets::detailsOf(*state_->view(), state_->selection().current())
                     : widgets::Details();
}

bool PackingWorkspace::isMoving() const {
  return state_->slotAxis().isGliding() || state_->columnAxis().isGliding();
}

void PackingWorkspace::perform(widgets::Move move) {
  page_->perform(move);
}

void PackingWorkspace::showFinding(const Finding& finding) {
  if (hasResult() && !finding.offenders.empty()) {
    page_->navigator().goToToken(finding.offenders[0]);
  }
}

void PackingWorkspace::goTo(const std::string& place) {
  if (hasResult()) {
    page_->navigator().goToSlots(slotsNamed(place, state_->view()->slotCount()));
    page_->setFocus();
  }
}

void PackingWorkspace::exportTensors(const std::string& path) {
  if (!document_.batch()) {
    Q_EMIT failed(tr("Nothing was exported, since these settings give no batch."));
    return;
  }
  // Each path has a tag of its own, so that one export never calls off another.
  jobs_.submit(
      "export " + path,
      [batch = batchToPack(), input = document_.dump()->source, path](const Context& context) {
        formats::requireOtherFile(path, input);
        const packing::PackedTensors packed =
            aboutFile(input, [&] { return packing::pack(context, batch); });
        formats::writeTensors(context, packed.tensors, path);
        return fmt::format("Wrote {} to {}", counted(std::ssize(packed.tensors), "tensor"), path);
      },
      [this](const std::string& message) { Q_EMIT exported(shown(message)); },
      [this](const QString& message) {
        Q_EMIT failed(tr("%1 Nothing was exported.").arg(message));
      });
}

intake::Batch PackingWorkspace::batchToPack() const {
  intake::Batch batch = *document_.batch();
  for (const Option* option : inapplicableOptions(batch.settings)) {
    batch.settings.unset(*option);
  }
  return batch;
}

void PackingWorkspace::clear() {
  placeholder_->setText(tr("Packing…"));
  showView(nullptr);
}

void PackingWorkspace::repack() {
  jobs_.submit(
      packJob,
      [batch = batchToPack(), input = document_.dump()->source,
       previous = state_->view()](const Context& context) {
        return aboutFile(input, [&] {
          return std::make_shared<const PackedView>(packForView(context, batch, previous.get()));
        });
      },
      [this](std::shared_ptr<const PackedView> view) {
        device_ =
            tr("%1 · %2 ms").arg(jobs_.deviceDescription()).arg(jobs_.milliseconds(), 0, 'f', 1);
        showView(std::move(view));
      },
      [this](const QString& message) {
        showNothingPacked();
        Q_EMIT failed(hasResult() ? tr("%1 The views still show the last result.").arg(message)
                                  : message);
      });
}

void PackingWorkspace::search(const std::vector<int64_t>& pattern) {
  if (pattern.empty() || !hasResult()) {
    jobs_.drop(searchJob);
    return;
  }
  jobs_.submit(
      searchJob,
      [view = state_->view(), pattern](const Context& context) {
        return searchIds(context, *view, pattern);
      },
      [this](HostArray<int64_t> hits) { page_->showHits(std::move(hits)); },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void PackingWorkspace::showView(std::shared_ptr<const PackedView> view) {
  jobs_.drop(searchJob);
  const bool isFirst = view && !hasResult();
  state_->setView(std::move(view));
  pages_->setCurrentWidget(hasResult() ? static_cast<QWidget*>(page_) : placeholder_);
  if (isFirst) {
    page_->setFocus();
  }
  Q_EMIT outcomeChanged();
  Q_EMIT detailsChanged();
}

void PackingWorkspace::showNothingPacked() {
  placeholder_->setText(
      tr("This batch is not packed yet.\n\nSay which tensor is which under Inputs, or set "
         "the pad and placeholder ids under Settings."));
}

}  // namespace batchscope::gui
