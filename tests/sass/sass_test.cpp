#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "sass/line_diff.hpp"
#include "sass/names.hpp"
#include "sass/occupancy.hpp"
#include "sass/renaming.hpp"

namespace wg::sass {
namespace {

using testing::ElementsAre;

TEST(Names, LoseWhatVariesFromBuildToBuild) {
  EXPECT_EQ(stable_name("_ZN35_GLOBAL__N__79933ae6_4_k_cu__Z2goPf4anonILi40EEEvPf"), "anon<40>(float*)");
  EXPECT_EQ(stable_name("_ZN33_INTERNAL_79933ae6_4_k_cu__Z2goPf6helperEf"), "helper(float)");
  EXPECT_EQ(stable_name("__nv_static_24__79933ae6_4_k_cu__Z2goPf__Z4statPfi"), "stat(float*, int)");
  EXPECT_EQ(stable_name("_ZN3cub21CUB_300001_SM_800_9004scanEv"), "cub::scan()");
  EXPECT_EQ(stable_name("plain_c"), "plain_c");
  EXPECT_EQ(base_name("ns::scan<int, Tuning<256> >(int*)"), "ns::scan");
}

TEST(Listing, KeepsTheInstructionsAndNumbersTheSlotsOfAddresses) {
  const auto functions = read_listing(
      "\t\tFunction : k\r\n"
      "        /*0000*/      LDC.64 R2, c[0x4][0x18] ;   /* 0x00000a00ff017b82 */\n"
      "                                                  /* 0x000e220000000800 */\n"
      "        /*0010*/ @!P0 LDC.64 R4, c[0x4][RZ] ;     /* 0x00000a00ff017b82 */\n"
      "        /*0020*/      EXIT;");
  EXPECT_THAT(functions.at("k"),
              ElementsAre("LDC.64 R2, c[0x4][address 0]", "@!P0 LDC.64 R4, c[0x4][address 1]", "EXIT"));
  EXPECT_EQ(mix_of(functions.at("k")), (Mix{{"LDC", 2}, {"EXIT", 1}}));
}

TEST(Occupancy, IsBoundByRegistersSharedMemoryOrBlocks) {
  EXPECT_EQ(occupancy({.registers = 32}, 90, 256), 1);
  EXPECT_EQ(occupancy({.registers = 33}, 90, 256), 0.75);
  EXPECT_EQ(occupancy({.registers = 168}, 90, 384), 12.0 / 64);
  EXPECT_EQ(occupancy({.registers = 32, .shared_bytes = 48 << 10}, 90, 128), 0.25);
  EXPECT_EQ(occupancy({.registers = 16}, 86, 32), 16.0 / 48);
  EXPECT_EQ(occupancy({.registers = 255}, 90, 1024), 0);
  EXPECT_EQ(occupancy({.registers = 32}, 200, 256), std::nullopt);
}

TEST(Renaming, LetsEachValueMoveToItsOwnRegister) {
  EXPECT_TRUE(differ_only_in_registers(
      {"LDG.E.128 R4, desc[UR4][R2.64]", "FADD R4, R5.reuse, R7", "ISETP.GE.AND P0, PT, R4, RZ, PT",
       "@P0 STS [R0], R4"},
      {"LDG.E.128 R8, desc[UR4][R2.64]", "FADD R6, R9, R11", "ISETP.GE.AND P2, PT, R6, RZ, PT", "@P2 STS [R0], R6"}));
}

TEST(Renaming, DoesNotCoverOtherOperands) {
  const auto ending_in = [](const char* last) { return Instructions{"MOV R4, 0x1", "MOV R5, 0x2", last}; };
  EXPECT_FALSE(differ_only_in_registers(ending_in("FADD R6, R4, -R5"), ending_in("FADD R6, R5, -R4")));
  EXPECT_FALSE(differ_only_in_registers(ending_in("STS [R4], R5"), ending_in("STS [R5], R5")));
  EXPECT_FALSE(differ_only_in_registers(ending_in("MOV R6, 0x3"), ending_in("MOV R6, 0x4")));
  EXPECT_FALSE(differ_only_in_registers({"MOV R5, 0x1", "STS [R0], R4"}, {"MOV R4, 0x1", "STS [R0], R4"}));
}

TEST(Renaming, FollowsValuesRoundALoop) {
  const Instructions old{"MOV R4, RZ", "IADD3 R4, R4, 0x1, RZ", "@P0 BRA 0x10", "STS [R0], R4"};
  EXPECT_TRUE(differ_only_in_registers(old, {"MOV R5, RZ", "IADD3 R5, R5, 0x1, RZ", "@P0 BRA 0x10", "STS [R0], R5"}));
  EXPECT_FALSE(differ_only_in_registers(old, {"MOV R5, RZ", "IADD3 R6, R5, 0x1, RZ", "@P0 BRA 0x10", "STS [R0], R6"}));
}

TEST(Diff, ShowsAnInsertionAndNotTheRegistersAndJumpsThatItMoves) {
  EXPECT_THAT(unified_diff({"@P0 BRA 0x40", "MOV R1, 0x1", "MOV R2, 0x2", "MOV R3, 0x3", "EXIT"},
                           {"@P0 BRA 0x50", "MOV R4, 0x1", "MOV R2, 0x2", "MOV R3, 0x3", "STL [R1], R3", "EXIT"}),
              ElementsAre("@@ -0x20 +0x20 @@", " MOV R2, 0x2", " MOV R3, 0x3", "+STL [R1], R3", " EXIT"));
}

/// What a diff makes of `old`.
Instructions patched(const Instructions& old, const std::vector<std::string>& diff) {
  Instructions result;
  std::size_t at = 0;
  for (const std::string& line : diff) {
    if (line[0] == '@') {
      for (const std::size_t start = std::stoul(line.substr(4), nullptr, 16) / 16; at < start;)
        result.push_back(old.at(at++));
      continue;
    }
    if (line[0] != '+' && line.substr(1) != old.at(at++)) return {"the diff misquotes the old code"};
    if (line[0] != '-') result.push_back(line.substr(1));
  }
  while (at < old.size()) result.push_back(old[at++]);
  return result;
}

TEST(Diff, TurnsTheOldCodeIntoTheNew) {
  EXPECT_TRUE(rc::check([] {
    const auto code = rc::gen::container<Instructions>(rc::gen::element<std::string>("NOP", "EXIT", "YIELD"));
    const Instructions old = *code, now = *code;
    RC_ASSERT(patched(old, unified_diff(old, now)) == now);
  }));
  const Instructions old(900, "NOP"), unlike(1700, "EXIT");
  EXPECT_EQ(patched(old, unified_diff(old, unlike)), unlike);
}

}  // namespace
}  // namespace wg::sass
