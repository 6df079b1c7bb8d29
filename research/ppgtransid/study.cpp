#include "ppgtransid/study.hpp"

#include <fmt/format.h>

#include <set>

#include "eval/inputs.hpp"
#include "io/input_error.hpp"
#include "io/words.hpp"
#include "ppgtransid/sizes.hpp"
#include "ppgtransid/video_pulses.hpp"

namespace samepulse::ppgtransid {
namespace {

/// Two to train on, and an owner and a stranger to test.
constexpr std::size_t kFewestPeople = 4;

/// What a public set's manifest doesn't say.
struct KnownSet {
  reproduce::PublicSet set;
  std::string token;
  std::string device;
  std::string condition;
};

std::vector<KnownSet> known_sets() {
  const std::string cogwear = "physionet.org, consumer-grade-wearables (Grzeszczyk et al., 2023)";
  return {
      {{"UBFC-rPPG", "face/match.csv", "its authors (Bobbia et al., 2017)"},
       "face",
       "finger clip",
       "still"},
      {{"CogWear rest", "cogwear/match-rest.csv", cogwear}, "E4 band", "Galaxy Watch4", "still"},
      {{"CogWear task", "cogwear/match-task.csv", cogwear}, "E4 band", "Galaxy Watch4", "task"},
      {{"Fingercam", "fingercam/match.csv",
        "github.com/ubicomplab/oximetry-phone-cam-data (Hoffman et al., 2022)"},
       "back camera",
       "second back camera",
       "still"},
      {{"AffectiveROAD", "drivers/match.csv", "its authors (El Haouij et al., SAC 2018)"},
       "left wrist's E4 band",
       "right wrist's E4 band",
       "driving"}};
}

KnownSet labels_of(const reproduce::DataSet& data) {
  for (const KnownSet& known : known_sets()) {
    if (!data.own && data.name.starts_with(known.set.name)) return known;
  }
  return {{}, "recording", "wearable", "unstated"};
}

/// A label as typed, unless an earlier one differs from it only in letter case.
std::string spelled(const Study& study, std::string Pairing::* field, const std::string& typed) {
  for (const Pairing& pairing : study.pairings) {
    if (io::lower(pairing.*field) == io::lower(typed)) return pairing.*field;
  }
  return typed;
}

class Loader {
 public:
  Loader(const reproduce::Run& run, const Sizes& sizes) : run_(run), sizes_(sizes) {}

  void add(const reproduce::DataSet& data) {
    auto rows = io::read_match_manifest(data.manifest);
    std::size_t videos = 0;
    std::erase_if(rows, [&](const io::MatchRow& row) {
      return video::is_video(row.token.path) && ++videos > sizes_.most_videos;
    });
    const auto tokens = read_tokens(run_, data, rows, sizes_.longest_s);
    const KnownSet labels = labels_of(data);
    // A user's manifests may well be of the same people, wherever they lie. Taking two people for
    // one is harmless, and the reverse would train on a test person.
    const std::string folder =
        data.own ? "" : std::filesystem::weakly_canonical(data.manifest).parent_path().string();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const io::MatchRow& row = rows[i];
      eval::MatchRecording recording;
      recording.person =
          index_in(people_, {data.own ? first_spelling(row.person) : row.person, folder});
      recording.session = row.session;
      recording.wearable = eval::Track(*eval::open_input(row.wearable.path, row.wearable.options));
      recording.token_is_video = video::is_video(row.token.path);
      recording.shift_s = row.offset_s + eval::clock_shift_s(tokens[i].front().track.info(),
                                                             recording.wearable.info());
      const std::string device =
          spelled(study_, &Pairing::device, row.device.empty() ? labels.device : row.device);
      const std::string condition = spelled(
          study_, &Pairing::condition, row.condition.empty() ? labels.condition : row.condition);
      for (const TokenPulse& token : tokens[i]) {
        recording.token = token.track;
        place({data.name, token.label.empty() ? labels.token : token.label, device, condition,
               token.camera, token.degradation, &token == &tokens[i].front(), data.digest},
              recording);
      }
    }
    study_.digest += data.digest;
  }

  Study finish() {
    study_.people = people_.size();
    if (study_.people < kFewestPeople) {
      throw io::InputError(fmt::format(
          "this needs at least {} people, so that none is in both training and test, and has {}",
          kFewestPeople, study_.people));
    }
    if (std::ranges::any_of(study_.pairings,
                            [](const Pairing& one) { return one.camera.has_value(); }))
      study_.notes = missing_weights();
    for (Pairing& pairing : study_.pairings) {
      pairing.set.people = people_;
      pairing.set.manifests = {pairing.data};
      study_.digest += pairing.label();
      std::set<std::size_t> people;
      for (const eval::Origin& origin : pairing.set.recordings) people.insert(origin.person);
      if (people.size() > 1 || !pairing.main) continue;
      study_.notes.push_back(
          fmt::format("{} has one person for \"{}\", and so no stranger to measure against.",
                      pairing.data, pairing.label()));
    }
    return std::move(study_);
  }

 private:
  std::string first_spelling(const std::string& name) {
    return spellings_.try_emplace(io::lower(name), name).first->second;
  }

  void place(const Pairing& kind, const eval::MatchRecording& recording) {
    const auto found = std::ranges::find_if(study_.pairings, [&](const Pairing& pairing) {
      return pairing.data == kind.data && pairing.label() == kind.label();
    });
    Pairing& pairing = found == study_.pairings.end() ? study_.pairings.emplace_back(kind) : *found;
    pairing.set.recordings.push_back(recording);
  }

  const reproduce::Run& run_;
  const Sizes& sizes_;
  std::map<std::string, std::string> spellings_;
  std::vector<eval::Person> people_;
  Study study_;
};

}  // namespace

std::size_t index_in(std::vector<eval::Person>& people, const eval::Person& person) {
  if (std::ranges::count(people, person) == 0) people.push_back(person);
  return static_cast<std::size_t>(std::ranges::find(people, person) - people.begin());
}

Pick main_with(std::string Pairing::* field, const std::string& value) {
  return [field, value](const Pairing& pairing) { return pairing.main && pairing.*field == value; };
}

std::vector<std::string> Study::values_of(std::string Pairing::* field, const Pick& pick) const {
  std::vector<std::string> values;
  for (const Pairing& pairing : pairings) {
    if (pick(pairing) && std::ranges::count(values, pairing.*field) == 0)
      values.push_back(pairing.*field);
  }
  return values;
}

std::string Study::data_of(const Pick& pick) const {
  return fmt::format("{}", fmt::join(values_of(&Pairing::data, pick), ", "));
}

std::vector<reproduce::PublicSet> public_sets() {
  std::vector<reproduce::PublicSet> sets;
  for (const KnownSet& known : known_sets()) sets.push_back(known.set);
  return sets;
}

Study load_study(const reproduce::Run& run, const reproduce::DataSets& data, const Sizes& sizes) {
  Loader loader(run, sizes);
  for (const reproduce::DataSet& set : data.found) loader.add(set);
  return loader.finish();
}

}  // namespace samepulse::ppgtransid
