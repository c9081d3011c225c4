package haizea.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SystemZoneTest {
    private Path folder;
    private Path database;

    @BeforeEach
    void writeADatabase(@TempDir Path temporary) throws IOException {
        folder = temporary;
        database = folder.resolve("zoneinfo");
        Files.createDirectories(database.resolve("Europe"));
        Files.writeString(database.resolve("Europe/London"), "TZif one");
        Path madrid = Files.writeString(database.resolve("Europe/Madrid"), "TZif two");
        Files.createSymbolicLink(folder.resolve("link"), madrid);
        Files.copy(madrid, folder.resolve("copy"));
        Files.createSymbolicLink(database.resolve("localtime"), folder.resolve("link"));
        Files.writeString(folder.resolve("Japan"), "no zone");
    }

    private ZoneId zone(String variable) {
        return SystemZone.of(variable.replace("~", folder.toString()), database);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Europe/Madrid",
                ":Europe/Madrid",
                "posix/Europe/Madrid",
                "~/zoneinfo/Europe/Madrid",
                ":~/zoneinfo/Europe/Madrid",
                ":~/link",
                "~/copy",
                "localtime"
            })
    void aZoneIsFoundByItsNameOrItsFile(String variable) {
        assertThat(zone(variable)).isEqualTo(ZoneId.of("Europe/Madrid"));
    }

    @ParameterizedTest
    @CsvSource({"'', Z", ":, Z", "UTC0, Z", "GMT+0, Z", "EST, -05:00", "Etc/GMT+3, -03:00"})
    void fixedZonesHaveTheSystemsOffsets(String variable, ZoneOffset offset) {
        assertThat(zone(variable).normalized()).isEqualTo(offset);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GMT+3",
                "CET-1CEST",
                "GMT0BST",
                "IST",
                "Europe/Madird",
                "Europe",
                "~/Japan",
                ":~/zoneinfo/Asia/Tokyo"
            })
    void anythingElseIsAnError(String variable) {
        assertThatThrownBy(() -> zone(variable))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("TZ is '", "name a zone");
    }
}
