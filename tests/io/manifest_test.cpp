#include "io/manifest.hpp"

#include "io/reading.hpp"

namespace samepulse::io {
namespace {

class Manifests : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(folder_ / "sub");
    folder_.write("a.csv", "");
    folder_.write("sub/b c.csv", "");
  }

  std::vector<GuardRow> guard(const std::string& text) {
    return read_guard_manifest(folder_.write("m.csv", text));
  }
  std::vector<MatchRow> match(const std::string& text) {
    return read_match_manifest(folder_.write("m.csv", text));
  }
  testing::AssertionResult refuses_guard(const std::string& text, const std::string& words) {
    return refuses([&] { guard(text); }, words);
  }

  test::TempDir folder_;
};

TEST_F(Manifests, GiveEachFileItsOwnSettings) {
  const auto rows = match(
      "person,session,token,wearable,offset,token_rate,token_time_unit,channel,polarity,device\n"
      "007,rest,a.csv,sub/b c.csv,-1.5,30,ms,IR,down,ring\n"
      "8,1,a.csv,a.csv,,NA\n");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].person, "007");
  EXPECT_EQ(rows[0].wearable.path, folder_ / "sub/b c.csv");
  EXPECT_EQ(rows[0].offset_s, -1.5);
  EXPECT_EQ(rows[0].device, "ring");
  EXPECT_EQ(rows[0].token.options.rate_hz, 30);
  EXPECT_EQ(rows[0].token.options.time_unit, TimeUnit::milliseconds);
  EXPECT_EQ(rows[0].token.options.polarity, Polarity::automatic);
  EXPECT_EQ(rows[0].token.options.setting_prefix, "token_");
  EXPECT_EQ(rows[0].wearable.options.channel, "IR");
  EXPECT_EQ(rows[0].wearable.options.polarity, Polarity::down);
  EXPECT_FALSE(rows[0].wearable.options.rate_hz);
  EXPECT_FALSE(rows[1].token.options.rate_hz);
  EXPECT_EQ(rows[1].offset_s, 0);
}

TEST_F(Manifests, TakeADeviceOrConditionInAnyLetterCase) {
  const auto rows = match(
      "person,session,token,wearable,device,condition\n"
      "1,1,a.csv,a.csv,Watch,rest\n"
      "2,1,a.csv,a.csv,WATCH,Rest\n");
  EXPECT_EQ(rows[1].device, "Watch");
  EXPECT_EQ(rows[1].condition, "rest");
}

TEST_F(Manifests, ReadAsSpreadsheetsSaveThem) {
  for (const char* text : {
           "\xEF\xBB\xBFPerson;Session;File;Rate [Hz];\r\n;;;\r\np1;1;sub\\b c.csv;62,5;\r\n",
           "One person, one session\n\nfile\tPERSON\tsession\trate\nsub/b c.csv\t p1\t1\t62.5\n",
           "# made today\nperson,session,file,rate,note\n,,,Hz,\n"
           "\"p1\",1,\"sub/b c.csv\",\"62,5\",\"two\nlines\"\nTotal,,,62.5\n",
       }) {
    const auto rows = guard(text);
    ASSERT_EQ(rows.size(), 1) << text;
    EXPECT_EQ(rows[0].person, "p1");
    EXPECT_EQ(rows[0].file.path, folder_ / "sub/b c.csv");
    EXPECT_EQ(rows[0].file.options.rate_hz, 62.5);
  }
  EXPECT_EQ(guard("person;session;file;rate\n#3;1;a.csv;1.000\n")[0].file.options.rate_hz, 1000);
}

TEST_F(Manifests, NameTheLineAndTheCause) {
  const std::string head = "person,session,file,polarity\np,1,a.csv,up\n";
  EXPECT_TRUE(refuses_guard(head + "p,2,gone.csv\n", "m.csv: line 3: its file 'gone.csv' isn't"));
  EXPECT_TRUE(refuses_guard(head + ",2,a.csv\n", "line 3: its 'person' is empty"));
  EXPECT_TRUE(refuses_guard(head + "P,2,a.csv\n", "line 3: 'P' is 'p' above"));
  EXPECT_TRUE(refuses_guard(head + "p,2,a.csv,left\n", "none of auto, up, down"));
  EXPECT_TRUE(refuses_guard(head + "p,2,a.csv,up,5\n", "line 3: has 5 cells"));
  EXPECT_TRUE(refuses_guard(head + "\"p,2,a.csv\n", "line 3: has a quote that is never closed"));
  EXPECT_TRUE(refuses_guard("person,session,token,wearable\n", "line 1: this is a match manifest"));
  EXPECT_TRUE(refuses([&] { match(head); }, "line 1: this is a guard manifest"));
  EXPECT_TRUE(refuses_guard("person,session,file\n", "lists no recordings"));
  EXPECT_TRUE(refuses_guard("time,ppg\n0,1\n", "has no header row"));
}

TEST_F(Manifests, GiveTheTimesOfTakeOffs) {
  const auto take_offs = [&](const std::string& rows) {
    return read_take_offs(folder_.write("m.csv", "Person;File;off_s;at_rest_s;back_on_s\n" + rows));
  };
  const auto rows = take_offs("p;a.csv;600;602,5;\np;a.csv;30;NA;41\n");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].session, "a.csv");
  EXPECT_EQ(rows[0].times.off_s, 600);
  EXPECT_EQ(rows[0].times.at_rest_s, 602.5);
  EXPECT_FALSE(rows[0].times.back_on_s || rows[1].times.at_rest_s);
  EXPECT_EQ(rows[1].times.back_on_s, 41);
  EXPECT_TRUE(refuses([&] { take_offs("p;a.csv;;5\n"); }, "line 2: its 'off_s' is empty"));
  EXPECT_TRUE(refuses([&] { take_offs("p;a.csv;600;5\n"); }, "'at_rest_s', 5, is before 600 s"));
  EXPECT_TRUE(refuses([&] { read_take_offs(folder_.write("m.csv", "person,session,file\n")); },
                      "has no 'off_s' column"));
}

}  // namespace
}  // namespace samepulse::io
