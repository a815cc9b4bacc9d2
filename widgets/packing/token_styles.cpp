#include "widgets/packing/token_styles.h"

#include <algorithm>

#include <QObject>

#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using packing::SlotMark;

KindStyle solidStyle(uint8_t mark, QString name, const QColor& colour) {
  return {mark, std::move(name), colour, inkOn(colour)};
}

KindStyle keptPadStyle(uint8_t mark) {
  const QColor grey = theme().padding;
  return {mark, QObject::tr("kept pad"), dotted(grey.darker(130), grey), Qt::black};
}

KindStyle paddingStyle(uint8_t mark, QString name, double strength) {
  const Theme& colours = theme();
  return {mark, std::move(name),
          hatched(mixed(colours.padding, colours.canvas, strength),
                  mixed(colours.padding, colours.canvas, strength / 4)),
          colours.text};
}

}  // namespace

std::vector<KindStyle> slotStyles(const packing::BatchView& view) {
  const bool aligns = view.packed && view.packed->summary.isThd();
  return {
      solidStyle(SlotMark::Text, QObject::tr("text"), theme().textToken),
      solidStyle(SlotMark::Spliced,
                 view.packed ? QObject::tr("spliced") : QObject::tr("placeholder"),
                 theme().spliced),
      keptPadStyle(SlotMark::KeptPad),
      paddingStyle(SlotMark::Padding, aligns ? QObject::tr("alignment") : QObject::tr("padding"),
                   view.packed ? 0.9 : 0.6)};
}

std::vector<KindStyle> sourceStyles(const packing::BatchView& view) {
  return {solidStyle(SlotMark::Faulty, QObject::tr("error"), theme().error),
          solidStyle(SlotMark::Warned, QObject::tr("warning"), theme().warning),
          solidStyle(SlotMark::Spliced, QObject::tr("placeholder"), theme().spliced),
          keptPadStyle(SlotMark::KeptPad),
          solidStyle(SlotMark::Trained, QObject::tr("trained"), theme().trained),
          solidStyle(SlotMark::Text, QObject::tr("text"), theme().textToken),
          paddingStyle(SlotMark::Padding,
                       view.packed ? QObject::tr("dropped") : QObject::tr("padding"), 0.45)};
}

QColor offenderColour(uint8_t marks) {
  return (marks & SlotMark::Faulty) != 0 ? theme().error : theme().warning;
}

size_t styleIndexOf(const std::vector<KindStyle>& styles, uint8_t marks) {
  size_t index = 0;
  while (index + 1 < styles.size() && (styles[index].mark & marks) == 0) {
    ++index;
  }
  return index;
}

std::vector<LegendEntry> slotLegend(const packing::BatchView& view) {
  std::vector<KindStyle> styles = slotStyles(view);
  styles.push_back(solidStyle(SlotMark::Trained, QObject::tr("trained"), theme().trained));
  styles.push_back(solidStyle(SlotMark::Warned, QObject::tr("warning"), theme().warning));
  styles.push_back(solidStyle(SlotMark::Faulty, QObject::tr("error"), theme().error));
  styles.push_back(solidStyle(SlotMark::NonFinite, QObject::tr("NaN or Inf"), theme().nonFinite));

  const MarkCounts counts = view.marks.overAll();
  std::vector<LegendEntry> legend;
  for (const KindStyle& style : styles) {
    if (counts.of(style.mark) > 0) {
      legend.push_back({style.name, style.fill});
    }
  }
  if (std::ranges::any_of(view.series, &packing::ValueSeries::hasNonFinite)) {
    legend.push_back({styles.back().name, styles.back().fill});
  }
  return legend;
}

std::vector<LegendEntry> sourceLegend(const packing::BatchView& view) {
  const uint8_t marks = view.source.marks.overAll().marks;
  std::vector<LegendEntry> legend;
  for (const KindStyle& style : sourceStyles(view)) {
    if ((style.mark & marks) != 0) {
      legend.insert(legend.begin(), {style.name, style.fill});
    }
  }
  return legend;
}

}  // namespace batchscope::widgets
