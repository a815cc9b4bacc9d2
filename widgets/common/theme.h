#pragma once

#include <cstdint>

#include <QBrush>
#include <QColor>
#include <QFont>

#include "engine/report/finding.h"

namespace batchscope::widgets {

enum class ThemeChoice : uint8_t { System, Light, Dark };

/// The colours of the window. Those of data are from Okabe and Ito's colour-blind-safe set.
struct Theme {
  bool dark = false;
  QColor window;
  QColor canvas;
  QColor track;  ///< This is the colour of an empty lane.
  QColor border;
  QColor text;
  QColor mutedText;
  QColor accent;
  QColor errorText;
  QColor warningText;

  QColor textToken{0x56b4e9};
  QColor spliced{0xcc79a7};
  QColor trained{0x009e73};
  QColor hit{0xf0e442};
  QColor padding{0x999999};
  QColor error{0xd55e00};
  QColor warning{0xe69f00};
  QColor nonFinite{0xff00ff};

  /// Returns the colour of an image or a video by its number. The colours repeat.
  static QColor segmentColour(int64_t number);

  QColor fillOf(Severity severity) const;
  QColor textOf(Severity severity) const;
};

const Theme& theme();

/// Sets the application's style, palette and font. Widgets then get a palette change event.
void applyTheme(ThemeChoice choice);

/// Takes the application's style sheet away while it lives. Under a style sheet, Qt styles a whole
/// tree of widgets anew each time that it gets a parent, which is most of the time to build a
/// window.
class StyleSheetPause {
 public:
  StyleSheetPause();
  StyleSheetPause(const StyleSheetPause&) = delete;
  StyleSheetPause& operator=(const StyleSheetPause&) = delete;
  ~StyleSheetPause();

 private:
  QString styleSheet_;
};

/// Returns a mix that has `share` of `colour`, and the rest of `base`.
QColor mixed(const QColor& colour, const QColor& base, double share);
QColor translucent(QColor colour, double opacity);

/// Returns a colour for the outline of a fill, which gives a light one, such as that of warnings,
/// enough contrast on white.
QColor outlineOf(const QColor& fill);

/// Returns black or white, whichever reads better on `fill`.
QColor inkOn(const QColor& fill);

/// These return opaque patterns, so that colour is never the only cue.
QBrush hatched(const QColor& lines, const QColor& background);
QBrush dotted(const QColor& dots, const QColor& background);

QFont scaledFont(QFont font, double factor, QFont::Weight weight = QFont::Normal);
QFont fixedFont(const QFont& like);

}  // namespace batchscope::widgets
