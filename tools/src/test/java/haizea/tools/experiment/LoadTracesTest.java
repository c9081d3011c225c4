package haizea.tools.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadTracesTest {
    @TempDir
    Path folder;

    private LoadTraces read(String text) throws IOException {
        return LoadTraces.read(Files.writeString(folder.resolve("loads.csv"), text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a 5 6 7\n\nb 8 9\n", "a,5,6,7\r\n,,,\r\nb,8,9,\r\n", "a;5;6;7;\n;;;;\nb;8;9; ;"})
    void aSpreadsheetsPaddingChangesNothing(String text) throws IOException {
        assertThat(read(text).series()).containsExactly("5 6 7", "8 9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a;5,5;6\n", "a\t5,5\t6\n", "a,5.5,6\n"})
    void aDecimalCommaIsNotASeparator(String text) throws IOException {
        assertThat(read(text).series()).containsExactly("5.5 6");
    }

    @Test
    void aRowWithOnlyANameIsRefused() {
        assertThatThrownBy(() -> read("a,5,6\nb,,\n"))
                .hasMessageEndingWith("loads.csv:2: expected a VM's name and then percentages, not 'b'");
    }
}
