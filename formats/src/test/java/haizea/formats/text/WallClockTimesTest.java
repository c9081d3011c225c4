package haizea.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.formats.request.When;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WallClockTimesTest {
    private static final ZoneId MADRID = ZoneId.of("Europe/Madrid");

    @ParameterizedTest
    @CsvSource({"2h30m, 9000", "1D 2H, 93600", "90s, 90", "45min, 2700", "02:30:00, 9000", "unlimited, 3153600000"})
    void readsDurations(String text, long seconds) {
        assertThat(WallClockTimes.duration(text)).isEqualTo(seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "90", "2:30", "30m2h", "1.5h", "-1h"})
    void refusesDurationsThatCouldMeanSeveralThings(String text) {
        assertThatThrownBy(() -> WallClockTimes.duration(text)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-07-01 14:00:00.00",
                "2027-07-01T12:00Z",
                "2027-07-01 08:00:00 -04:00",
                "2027-07-01 17:30+0530",
                "+1h",
                "+01:00:00"
            })
    void readsInstants(String text) {
        long noon = Instant.parse("2027-07-01T12:00:00Z").getEpochSecond();

        assertThat(When.time(text).in(MADRID).instant(noon - 3600)).isEqualTo(noon);
    }

    @Test
    void daylightSavingMakesSomeLocalTimesErrors() {
        assertThatThrownBy(() -> When.time("2027-10-31 02:30:00").in(MADRID).instant(0))
                .hasMessageEndingWith("add +02:00 or +01:00");
        assertThatThrownBy(() -> When.time("2027-03-28 02:30:00").in(MADRID).instant(0))
                .hasMessageContaining("skip that time");
    }
}
