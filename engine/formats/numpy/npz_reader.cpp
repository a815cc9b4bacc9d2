#include "engine/formats/numpy/npz_reader.h"

#include "engine/core/error.h"
#include "engine/formats/numpy/npy_reader.h"
#include "engine/formats/zip/zip_member.h"

namespace batchscope::formats {
namespace {

Value readArrayMember(const SharedByteSource& input, const ZipMember& member, Reading& reading) {
  const StreamSource content = streamOfMember(input, member, Crc::Checked);
  try {
    return readNpyArray(content, reading);
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    if (error.namesFile()) {
      throw;
    }
    fail("{}: {}", member.name, error.what());
  }
}

}  // namespace

Parsed readNpz(const SharedByteSource& input, const std::vector<ZipMember>& members,
               Reading& reading) {
  constexpr std::string_view extension = ".npy";
  Tree& tree = reading.tree;
  Dict arrays;
  for (const ZipMember& member : members) {
    reading.progress.report(
        "Listing", static_cast<double>(arrays.size()) / static_cast<double>(members.size()));
    // The archiver of macOS adds a file of metadata, under the same name, for each member.
    if (member.name.ends_with(extension) && !member.name.starts_with("__MACOSX/")) {
      arrays.emplace_back(tree.add(member.name.substr(0, member.name.size() - extension.size())),
                          readArrayMember(input, member, reading));
    } else {
      arrays.emplace_back(tree.add(member.name), tree.add(Skipped{"not an npy file"}));
    }
  }
  return {"npz", tree.add(std::move(arrays))};
}

}  // namespace batchscope::formats
