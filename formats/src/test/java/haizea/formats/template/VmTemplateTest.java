package haizea.formats.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VmTemplateTest {
    @Test
    void readsATemplateAsPeopleWriteThem() {
        VmTemplate template = new VmTemplate(
                "t",
                "# mine\r\ncpu=0.5 # half\r\nNAME = \"a \\\"b\\\"\r\n# c\"\r\nHaizea = [\r\n start = \"+00:00:30\", # soon\r\n DURATION = 1h,\r\n]");

        assertThat(template.find("CPU").orElseThrow().text()).isEqualTo("0.5");
        assertThat(template.find("NAME").orElseThrow().text()).isEqualTo("a \"b\"\n# c");
        assertThat(new HaizeaAttribute(
                                List.of(template.find("HAIZEA").orElseThrow().values()), ZoneOffset.UTC)
                        .lease()
                        .build())
                .isEqualTo(
                        LeaseSpec.builder().start(When.after(30)).seconds(3600).build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CPU 1                                 | t:2: expected NAME = VALUE, not 'CPU 1'
            HAIZEA = [ start = now duration = 1h ]| t:2: expected a comma or ]
            HAIZEA = [ start = "now ]             | t:2: a quote is never closed
            HAIZEA = [ strat = now ]              | unknown key 'strat'
            HAIZEA = [ start = now ]              | HAIZEA needs a duration
            HAIZEA = [ duration = 0s ]            | duration = '0s': a lease lasts at least a second
            """)
    void namesTheMistake(String line, String message) {
        assertThatThrownBy(() -> new HaizeaAttribute(
                        List.of(new VmTemplate("t", "\n" + line)
                                .attributes()
                                .get(0)
                                .values()),
                        ZoneOffset.UTC))
                .hasMessageContaining(message);
    }

    @Test
    void anyTextIsATemplateOrAnErrorWithItsLine() {
        Random random = new Random(2);
        List<String> words = List.of("A", "=", "[", "]", ",", "\"", "\\", "#", "\n", " ", "b = 1");
        for (int round = 0; round < 50_000; round++) {
            String text = random.ints(random.nextInt(12), 0, words.size())
                    .mapToObj(words::get)
                    .collect(Collectors.joining());
            try {
                assertThat(new VmTemplate("t", text).attributes())
                        .allMatch(attribute -> text.toUpperCase(Locale.ROOT).contains(attribute.name()));
            } catch (InputException e) {
                assertThat(e).as(text).hasMessageMatching("t:\\d+: .*");
            }
        }
    }
}
