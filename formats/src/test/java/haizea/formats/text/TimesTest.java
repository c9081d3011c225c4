package haizea.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @CsvSource({
        "00:00:00, 0",
        "01:02:03, 3723",
        "30:00:00.00, 108000",
        "1:06:00:00.00, 108000",
        "00:00:01.01, 2",
        "+0:0:5, 5",
        "36500:00:00:00.00, 3153600000"
    })
    void readsSpans(String text, long seconds) {
        assertThat(Times.span(text)).isEqualTo(seconds);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "90",
                "01:30",
                "-00:00:01",
                "1:1:1:1:1",
                "00:00:",
                "00:00:00x",
                "100001:00:00:00",
                "1.5:00:00"
            })
    void refusesSpansThatAreAmbiguousOrWrong(String text) {
        assertThatThrownBy(() -> Times.span(text)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"2006-11-05 13:00:00", "2006-11-05T13:00", "2006/11/5  13:00:00.00", "2006-11-05 12:59:59.5"})
    void readsDatesThatBeginWithTheYear(String text) {
        assertThat(Times.format(Times.dateTime(text))).isEqualTo("2006-11-05 13:00:00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"05/11/2006 13:00:00", "2006-02-30 13:00:00", "2006-11-05 13:00:00 pm"})
    void refusesOtherDates(String text) {
        assertThatThrownBy(() -> Times.dateTime(text)).hasMessageContaining("year-month-day");
    }

    @Test
    void readsWhatItWrites() {
        new Random(1)
                .longs(2000, 0, Times.MAX_SECONDS)
                .forEach(seconds ->
                        assertThat(Times.span(Times.formatSpan(seconds))).isEqualTo(seconds));
    }
}
