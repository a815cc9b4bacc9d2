#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <QObject>

#include "engine/profiling/estimates/measure_next.h"
#include "engine/profiling/estimates/shape_view.h"

namespace batchscope::widgets {

/// The shapes of a file of queries, with their answers.
struct ListedShapes {
  profiling::ShapeQueries queries;
  std::vector<profiling::ShapeAnswer> answers;
};

/// What is asked of a flat table, and what it has answered.
class EstimateState : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// It holds the texts of the form's fields, which need not be valid.
  const std::vector<profiling::Assignment>& shape() const { return shape_; }

  /// Returns the text of one field, or nothing if it has never been given one.
  std::optional<std::string> valueOf(std::string_view column) const;

  /// Changes these fields, and leaves the others as they are.
  void ask(const std::vector<profiling::Assignment>& changes);

  /// Asks about a place on a surface, with all its keys.
  void ask(const profiling::Surface& surface, const profiling::SweptShape& shape);

  /// Asks what one of the listed queries asks.
  void askListed(int64_t query);

  const profiling::ViewChoices& choices() const { return choices_; }

  void choose(profiling::ViewChoices choices);

  /// A job computes the view, so it may still answer an earlier question.
  const std::optional<profiling::ShapeView>& view() const { return view_; }

  void setView(std::optional<profiling::ShapeView> view);

  /// It is null unless a file of queries is open.
  const std::shared_ptr<const ListedShapes>& listed() const { return listed_; }

  void setListed(std::shared_ptr<const ListedShapes> listed);

  /// They are for the listed shapes that pass the filter.
  const std::vector<profiling::Proposal>& proposals() const { return proposals_; }

  void setProposals(std::vector<profiling::Proposal> proposals);

  /// Drops all results that point into a table, before that table is freed. Without `keepsShape`,
  /// it also forgets what was asked.
  void dropResults(bool keepsShape);

 Q_SIGNALS:
  /// The shape or the choices have changed.
  void asked();

  void viewChanged();
  void listedChanged();
  void proposalsChanged();

 private:
  std::vector<profiling::Assignment> shape_;
  profiling::ViewChoices choices_;
  std::optional<profiling::ShapeView> view_;
  std::shared_ptr<const ListedShapes> listed_;
  std::vector<profiling::Proposal> proposals_;
};

/// Returns all keys and axes of a place on a surface.
std::vector<profiling::Assignment> fieldsOfShape(const profiling::Surface& surface,
                                                 const profiling::SweptShape& shape);

}  // namespace batchscope::widgets
