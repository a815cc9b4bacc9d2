#include "engine/chat/lexicon.h"

#include <algorithm>
#include <bit>

#include "engine/chat/declarations.h"
#include "engine/chat/template_text.h"
#include "engine/core/text.h"

namespace batchscope::chat {
namespace {

Format formatOf(Family family, const tokenizer::LoadedTokenizer& loaded) {
  const tokenizer::ModelFiles& model = loaded.model;
  Format format{std::move(family)};
  const Family& own = format.family;
  format.isInTemplate = isTemplateOf(own, model.chatTemplate);
  format.mayHaveOwnRoles = format.isInTemplate && !namesAssistant(own, model.chatTemplate);
  const bool hasStart = model.templateBosId || !own.markerThat(Act::Start).empty();
  format.needsStart = format.isInTemplate ? writesStart(loaded, own) : own.opensWithBos && hasStart;

  format.grammar.traits = own.traits;
  format.grammar.traits.addsSpaces = loaded.tokenizer.mayAddSpaces();
  std::vector<Gap> gaps;
  if (!format.isInTemplate || !mayWriteOtherGaps(own, model.chatTemplate)) {
    std::ranges::transform(own.gaps, std::back_inserter(gaps), Gap::of);
  }
  format.grammar.gaps = HostArray<Gap>::copyOf(gaps);
  return format;
}

const Marker* longestMarkerOpening(const Family& family, std::string_view text) {
  const Marker* longest = nullptr;
  for (const Marker& marker : family.markers) {
    if (text.starts_with(marker.text) &&
        (longest == nullptr || marker.text.size() > longest->text.size())) {
      longest = &marker;
    }
  }
  return longest;
}

}  // namespace

Lexicon::Lexicon(tokenizer::SharedTokenizer tokenizer, const Settings& settings)
    : tokenizer_(std::move(tokenizer)), customEntries_(settings.texts(markerOption)) {
  addFormats(settings);
  markTokens();
  for (Format& format : formats_) {
    addMeanings(format);
  }
  for (Format& format : formats_) {
    addForeignMeanings(format);
  }
}

bool Lexicon::isMadeFor(const Settings& settings) const {
  return customEntries_ == settings.texts(markerOption);
}

const Format* Lexicon::ofTemplate() const {
  const auto signsShown = [](const Format& format) {
    return format.isInTemplate && !format.family.isCommonplace ? format.family.templateSigns.size()
                                                               : 0;
  };
  const Format& best = *std::ranges::max_element(formats_, {}, signsShown);
  return signsShown(best) > 0 ? &best : nullptr;
}

bool Lexicon::hasUnknownTemplate() const {
  return !tokenizer_->model.chatTemplate.empty() &&
         std::ranges::none_of(formats_, [](const Format& format) {
           return format.isInTemplate && !format.mayHaveOwnRoles;
         });
}

Alphabet Lexicon::alphabetFor(const Settings& settings) const {
  Alphabet alphabet = alphabet_;
  alphabet.marks = HostArray<uint8_t>::copyOf(alphabet_.marks);
  for (const auto& [ids, mark] : {std::pair{settings.integers(options::eosId), TokenMark::Eos},
                                  {tokenizer_->model.generationStopIds, TokenMark::Eos},
                                  {settings.integers(options::bosId), TokenMark::Bos}}) {
    for (const int64_t id : ids) {
      if (tokenizer().pieceOf(id)) {
        uint8_t& marks = alphabet.marks[id];
        marks = static_cast<uint8_t>((marks & ~TokenMark::Blank) | mark);
      }
    }
  }
  return alphabet;
}

void Lexicon::addFormats(const Settings& settings) {
  if (std::optional<Family> custom = customFamily(settings)) {
    formats_.push_back(formatOf(std::move(*custom), *tokenizer_));
  }
  for (const Family& family : builtInFamilies()) {
    formats_.push_back(formatOf(family, *tokenizer_));
  }
  for (const Format& format : formats_) {
    std::ranges::transform(format.family.markers, std::back_inserter(texts_), &Marker::text);
  }
  std::ranges::sort(texts_);
  texts_.erase(std::ranges::unique(texts_).begin(), texts_.end());
}

void Lexicon::markTokens() {
  // An added token of fewer bytes, such as a line end, says nothing about the markers that begin
  // with it.
  constexpr size_t shortestLead = 3;
  const int64_t entries = tokenizer().texts().offsets.size();
  alphabet_ = {tokenizer().texts(), HostArray<uint8_t>(entries), HostArray<Joint>(entries),
               Trie(texts_)};
  leadingIds_.assign(texts_.size(), -1);
  for (int64_t id = 0; id < alphabet_.marks.size(); ++id) {
    const std::optional<tokenizer::PieceView> piece = tokenizer().pieceOf(id);
    const std::string_view text = tokenizer().runningTextOf(id);
    Joint& joint = alphabet_.joints[id] = alphabet_.trie.jointOf(text);
    if (!piece) {
      alphabet_.marks[id] = TokenMark::Added;
      continue;
    }
    // A space may follow an added token, and belongs to no marker.
    joint.takes = piece->isAdded && joint.takes != 0 ? UINT32_MAX : joint.takes;
    alphabet_.marks[id] = bitsIf(joint.takes != 0, TokenMark::MayOpenMarker) |
                          bitsIf(trimmed(text).empty(), TokenMark::Blank) |
                          bitsIf(piece->isAdded && !trimmed(text).empty(), TokenMark::Added) |
                          bitsIf(piece->isSpecial, TokenMark::Special);
    if (piece->isAdded && text.size() >= shortestLead) {
      for (auto led = std::ranges::lower_bound(texts_, text, std::less<>());
           led != texts_.end() && led->starts_with(text); ++led) {
        leadingIds_[led - texts_.begin()] = id;
      }
    }
  }
}

void Lexicon::addMeanings(Format& format) const {
  std::vector<Meaning> meanings(1);
  std::vector<int64_t> stopIds;
  for (const std::string& text : texts_) {
    Meaning& meaning = meanings.emplace_back();
    if (const Marker* marker = longestMarkerOpening(format.family, text)) {
      const int64_t own = std::ranges::lower_bound(texts_, marker->text) - texts_.begin();
      const int64_t id = leadingIds_[own];
      meaning = {marker->acts, static_cast<uint16_t>(own + 1), marker->role,
                 id >= 0 && !format.family.traits.isPlain};
      if ((marker->acts & Act::Stop) != 0 && id >= 0 && marker->text == text) {
        stopIds.push_back(id);
      }
    }
  }
  format.grammar.meanings = HostArray<Meaning>::copyOf(meanings);
  format.grammar.stopIds = HostArray<int64_t>::copyOf(stopIds);
}

void Lexicon::addForeignMeanings(Format& format) const {
  uint32_t bit = 1;
  for (const Format& other : formats_) {
    if (other.family.isCommonplace || other.family.isCustom || &other == &format) {
      continue;
    }
    for (int64_t spelling = 1; spelling < format.grammar.meanings.size(); ++spelling) {
      const Meaning& theirs = other.grammar.meanings[spelling];
      Meaning& own = format.grammar.meanings[spelling];
      if (own.acts == 0 && (!other.isInTemplate || theirs.hasToken)) {
        own.foreignPrompts |= theirs.role == Role::System || theirs.role == Role::User ? bit : 0;
        own.foreignAnswers |= theirs.role == Role::Assistant ? bit : 0;
        own.isForeignStop = own.isForeignStop || theirs.acts == Act::Stop;
      }
    }
    bit = std::rotl(bit, 1);
  }
}

}  // namespace batchscope::chat
