#include "widgets/common/theme.h"

#include <array>

#include <QApplication>
#include <QFontDatabase>
#include <QImage>
#include <QPalette>

#include "widgets/common/outlined_style.h"

namespace batchscope::widgets {
namespace {

Theme lightTheme() {
  return {.dark = false,
          .window = 0xf3f4f6,
          .canvas = 0xffffff,
          .track = 0xf3f5f7,
          .border = 0xd6dae0,
          .text = 0x1c2128,
          .mutedText = 0x5b6470,
          .accent = 0x0072b2,
          .errorText = 0xb34700,
          .warningText = 0x8a6100};
}

Theme darkTheme() {
  return {.dark = true,
          .window = 0x23262b,
          .canvas = 0x191b1f,
          .track = 0x23262c,
          .border = 0x3a3f47,
          .text = 0xe6e9ee,
          .mutedText = 0x9ba4b0,
          .accent = 0x56b4e9,
          .errorText = 0xff8a4c,
          .warningText = 0xe69f00};
}

Theme& currentTheme() {
  static Theme current = lightTheme();
  return current;
}

/// Qt 6.4 has no colour scheme to ask for, so the platform's palette has to tell.
bool systemIsDark() {
  qApp->setStyleSheet({});
  QApplication::setPalette(QPalette());
  const QPalette palette = QApplication::palette();
  return palette.window().color().lightness() < palette.windowText().color().lightness();
}

QPalette paletteOf(const Theme& colours) {
  QPalette palette(colours.dark ? mixed(colours.text, colours.window, 0.06) : colours.window,
                   colours.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::ToolTipText, QPalette::HighlightedText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, mixed(colours.text, colours.window, 0.4));
  }
  palette.setColor(QPalette::Base, colours.canvas);
  palette.setColor(QPalette::Disabled, QPalette::Base, colours.window);
  palette.setColor(QPalette::AlternateBase, colours.track);
  palette.setColor(QPalette::ToolTipBase, colours.canvas);
  palette.setColor(QPalette::PlaceholderText, colours.mutedText);
  palette.setColor(QPalette::Highlight, mixed(colours.accent, colours.canvas, 0.32));
  palette.setColor(QPalette::Link, colours.accent);
  return palette;
}

QString styleSheetOf(const Theme& colours) {
  return QString(R"(
    QMainWindow::separator, QSplitter::handle { background: %1; width: 1px; height: 1px; }
    QMenuBar { border-bottom: 1px solid %1; background: %5; }
    QStatusBar { border-top: 1px solid %1; }
    QStatusBar::item { border: none; }
    QToolTip { color: %6; background: %4; border: 1px solid %1; padding: 4px; }
    QTreeView { border: none; background: %5; selection-background-color: %7; selection-color: %6; }
    QTreeView::item { padding: 3px 2px; }
    QTreeView::item:selected { background: %7; }
    QTreeView#tensor-tree, QTreeView#tensor-tree QHeaderView::section { background: %4; }
    QTableView[plain="true"] QHeaderView::section { background: %4; padding: 3px 6px; }
    QTableView[plain="true"] QHeaderView { background: %4; }
    QTableView[plain="true"]::item { border: none; padding: 0 3px; }
    QTableView[plain="true"]::item:selected { background: %7; color: %6; }
    QToolButton:checked { background: %7; border: 1px solid %3; border-radius: 3px; padding: 2px; }
    QToolButton:checked:focus { border: 2px solid %6; padding: 1px; }
    QToolButton#unchecked { background: none; border: none; color: %2; padding: 1px 7px; }
    QToolButton#unchecked:hover, QToolButton#unchecked:focus { color: %6; }
    QHeaderView::section {
      background: %5; color: %2; border: none; border-bottom: 1px solid %1; padding: 3px 5px; }
    QTabWidget::pane { border: none; border-top: 1px solid %1; top: -1px; background: %4; }
    QTabBar { color: %2; }
    QTabBar::tab { padding: 7px 16px; border: none; border-bottom: 2px solid transparent; }
    QTabBar::tab:selected { color: %6; border-bottom-color: %3; }
    QProgressBar { border: none; border-radius: 3px; background: %1; max-height: 6px; }
    QProgressBar::chunk { border-radius: 3px; background: %3; }
    QLabel[muted="true"] { color: %2; }
    *[card="true"] { background: %4; border: 1px solid %1; border-radius: 8px; }
    QPushButton[chip="true"] {
      background: %4; color: %6; border: 1px solid %1; border-radius: 6px; padding: 5px 12px; }
    QPushButton[chip="true"]:hover, QPushButton[chip="true"]:focus { border-color: %3; background: %7; }
    QPushButton[chip="true"]::menu-indicator { image: none; }
    QToolButton[link="true"] { color: %3; }
    QFrame[code="true"] { background: %5; border-radius: 5px; }
  )")
      .arg(colours.border.name(), colours.mutedText.name(), colours.accent.name(),
           colours.canvas.name(), colours.window.name(), colours.text.name(),
           mixed(colours.accent, colours.window, 0.22).name());
}

/// A desktop's own font is respected. Without one Qt falls back to a wide and dated face.
void preferInterToFallbackFont() {
  QFont font = QApplication::font();
  if (font.family() == "Sans Serif" && QFontDatabase::hasFamily("Inter")) {
    font.setFamily("Inter");
    font.setPixelSize(13);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    QApplication::setFont(font);
  }
}

template <class IsInked>
QBrush patternBrush(const QColor& ink, const QColor& background, const IsInked& isInked) {
  constexpr int period = 12;
  QImage tile(period, period, QImage::Format_RGB32);
  for (int y = 0; y < period; ++y) {
    for (int x = 0; x < period; ++x) {
      tile.setPixel(x, y, (isInked(x, y) ? ink : background).rgb());
    }
  }
  return {tile};
}

}  // namespace

QColor Theme::segmentColour(int64_t number) {
  // None is near the blue, green and pink of t, h and w.
  const std::array cycle{QColor(0xc9a227), QColor(0x8a6fd1), QColor(0xa9714b), QColor(0x6b8a99)};
  return cycle.at(number % std::ssize(cycle));
}

QColor Theme::fillOf(Severity severity) const {
  if (severity == Severity::Info) {
    return accent;
  }
  return severity == Severity::Error ? error : warning;
}

QColor Theme::textOf(Severity severity) const {
  if (severity == Severity::Info) {
    return accent;
  }
  return severity == Severity::Error ? errorText : warningText;
}

const Theme& theme() {
  return currentTheme();
}

void applyTheme(ThemeChoice choice) {
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(new OutlinedStyle);
    preferInterToFallbackFont();
  }
  const bool dark = choice == ThemeChoice::System ? systemIsDark() : choice == ThemeChoice::Dark;
  currentTheme() = dark ? darkTheme() : lightTheme();
  QApplication::setPalette(paletteOf(theme()));
  qApp->setStyleSheet(styleSheetOf(theme()));
}

StyleSheetPause::StyleSheetPause() : styleSheet_(qApp->styleSheet()) {
  qApp->setStyleSheet({});
}

StyleSheetPause::~StyleSheetPause() {
  qApp->setStyleSheet(styleSheet_);
}

QColor mixed(const QColor& colour, const QColor& base, double share) {
  const auto mix = [share](int a, int b) { return qRound(a * share + b * (1 - share)); };
  return {mix(colour.red(), base.red()), mix(colour.green(), base.green()),
          mix(colour.blue(), base.blue())};
}

QColor translucent(QColor colour, double opacity) {
  colour.setAlphaF(static_cast<float>(opacity));
  return colour;
}

QColor outlineOf(const QColor& fill) {
  return fill.darker(170);
}

QColor inkOn(const QColor& fill) {
  const double brightness = 0.21 * fill.red() + 0.72 * fill.green() + 0.07 * fill.blue();
  return brightness > 115 ? Qt::black : Qt::white;
}

QBrush hatched(const QColor& lines, const QColor& background) {
  return patternBrush(lines, background, [](int x, int y) { return (x + y) % 6 == 0; });
}

QBrush dotted(const QColor& dots, const QColor& background) {
  return patternBrush(dots, background,
                      [](int x, int y) { return y % 2 == 0 && (x + y) % 4 == 0; });
}

QFont scaledFont(QFont font, double factor, QFont::Weight weight) {
  if (font.pixelSize() > 0) {
    font.setPixelSize(qRound(font.pixelSize() * factor));
  } else {
    font.setPointSizeF(font.pointSizeF() * factor);
  }
  font.setWeight(weight);
  return font;
}

QFont fixedFont(const QFont& like) {
  QFont font = like;
  font.setFamily(QFontDatabase::systemFont(QFontDatabase::FixedFont).family());
  font.setStyleHint(QFont::Monospace);
  return font;
}

}  // namespace batchscope::widgets
