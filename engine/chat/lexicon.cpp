#include "engine/chat/lexicon.h"

#include <algorithm>
#include <bit>

#include "engine/chat/declarations.h"
#include "engine/core/text.h"

namespace batchscope::chat {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  return !part.empty() && text.find(part) != std::string_view::npos;
}

/// Returns whether a template writes BOS, by its name or by its text, or the family's own start.
bool writesStart(const tokenizer::LoadedTokenizer& loaded, const Family& family) {
  const std::string& text = loaded.model.chatTemplate;
  const std::optional<int64_t> bos = loaded.model.templateBosId;
  return mentions(text, family.markerThat(Act::Start)) ||
         (bos && (mentions(text, "bos_token") ||
                  (family.opensWithBos && mentions(text, loaded.tokenizer.runningTextOf(*bos)))));
}

Format formatOf(Family family, const tokenizer::LoadedTokenizer& loaded) {
  const tokenizer::ModelFiles& model = loaded.model;
  Format format{std::move(family)};
  const Family& own = format.family;
  format.isInTemplate = !own.templateSigns.empty() &&
                        std::ranges::all_of(own.templateSigns, [&model](const std::string& sign) {
                          return mentions(model.chatTemplate, sign);
                        });
  const bool hasStart = model.templateBosId || !own.markerThat(Act::Start).empty();
  format.needsStart = format.isInTemplate ? writesStart(loaded, own) : own.opensWithBos && hasStart;

  format.grammar.traits = own.traits;
  format.grammar.traits.addsSpaces = loaded.tokenizer.mayAddSpaces();
  std::vector<Gap> gaps;
  std::ranges::transform(own.gaps, std::back_inserter(gaps), Gap::of);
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
         std::ranges::none_of(formats_, &Format::isInTemplate);
}

Alphabet Lexicon::alphabetFor(const Settings& settings) const {
  Alphabet alphabet = alphabet_;
  alphabet.marks = HostArray<uint8_t>::copyOf(alphabet_.marks);
  for (const auto& [option, mark] :
       {std::pair{&options::eosId, TokenMark::Eos}, {&options::bosId, TokenMark::Bos}}) {
    for (const int64_t id : settings.integers(*option)) {
      if (tokenizer().pieceOf(id)) {
        uint8_t& marks = alphabet.marks[id];
        marks = static_cast<uint8_t>((marks & ~TokenMark::Blank) | mark | TokenMark::MayOpenMarker);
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
  // A shorter added token, such as a line end, says nothing of the markers that begin with it.
  constexpr size_t shortestLead = 3;
  alphabet_ = {tokenizer().texts(), HostArray<uint8_t>(tokenizer().texts().offsets.size()),
               Trie(texts_)};
  leadingIds_.assign(texts_.size(), -1);
  for (int64_t id = 0; id < alphabet_.marks.size(); ++id) {
    const std::optional<tokenizer::PieceView> piece = tokenizer().pieceOf(id);
    if (!piece) {
      alphabet_.marks[id] = TokenMark::Added;
      continue;
    }
    const std::string_view text = tokenizer().runningTextOf(id);
    alphabet_.marks[id] = bitsIf(alphabet_.trie.mayBeginIn(text), TokenMark::MayOpenMarker) |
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
