#include "widgets/packing/token_styles.h"

#include <QObject>

#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using packing::SlotMark;
using packing::TokenMark;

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

std::vector<KindStyle> slotStyles(packing::Layout layout) {
  const bool thd = layout == packing::Layout::Thd;
  return {solidStyle(SlotMark::Text, QObject::tr("text"), theme().textToken),
          solidStyle(SlotMark::Spliced, QObject::tr("spliced"), theme().spliced),
          keptPadStyle(SlotMark::KeptPad),
          paddingStyle(SlotMark::Padding, thd ? QObject::tr("alignment") : QObject::tr("padding"),
                       0.9)};
}

std::vector<KindStyle> sourceStyles() {
  return {solidStyle(TokenMark::AnyWarning, QObject::tr("finding"), theme().warning),
          solidStyle(TokenMark::Placeholder, QObject::tr("placeholder"), theme().spliced),
          keptPadStyle(TokenMark::KeptPad),
          solidStyle(TokenMark::Target, QObject::tr("target"), theme().trained),
          solidStyle(TokenMark::Text, QObject::tr("text"), theme().textToken),
          paddingStyle(TokenMark::Dropped, QObject::tr("dropped"), 0.45)};
}

size_t styleIndexOf(const std::vector<KindStyle>& styles, uint8_t marks) {
  size_t index = 0;
  while (index + 1 < styles.size() && (styles[index].mark & marks) == 0) {
    ++index;
  }
  return index;
}

std::vector<LegendEntry> slotLegend(const packing::PackedView& view) {
  std::vector<KindStyle> styles = slotStyles(view.summary.geometry.layout);
  styles.push_back(solidStyle(SlotMark::Trained, QObject::tr("trained"), theme().trained));
  styles.push_back(solidStyle(SlotMark::Offender, QObject::tr("finding"), theme().warning));
  styles.push_back(solidStyle(SlotMark::NonFinite, QObject::tr("NaN or Inf"), theme().nonFinite));

  const MarkCounts counts = view.marks.overAll();
  std::vector<LegendEntry> legend;
  for (const KindStyle& style : styles) {
    if (counts.of(style.mark) > 0) {
      legend.push_back({style.name, style.fill});
    }
  }
  return legend;
}

std::vector<LegendEntry> sourceLegend(const packing::PackedView& view) {
  const uint8_t marks = view.source.marks.overAll().marks;
  std::vector<LegendEntry> legend;
  for (const KindStyle& style : sourceStyles()) {
    if ((style.mark & marks) != 0) {
      legend.insert(legend.begin(), {style.name, style.fill});
    }
  }
  return legend;
}

}  // namespace batchscope::widgets
