package haizea.config.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.InputException;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
    private static final String LEASE = """
            <lease-request arrival="00:01:00">
              <realduration time="00:10:00"/>
              <lease id="7" preemptible="Yes" user="ann">
                <nodes>
                  <node-set numnodes="2">
                    <res type="CPU"><instance amount="100"/><instance amount="50"/></res>
                    <res type="Memory" amount="512"/>
                  </node-set>
                </nodes>
                <start><exact time="1:00:00:00.00"/></start>
                <duration time="01:00:00"/>
                <software><disk-image id="a.img" size="600"/></software>
                <extra><attr name="k" value="v"/></extra>
              </lease>
            </lease-request>
            """;
    private static final String JOB = "5 100 -1 50 4 1.5 -1 8 60 2000 1 9 1 1 1 1 -1 -1\n";

    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    private static String workload(String requests) {
        return "<lease-workload><lease-requests>\n" + requests + "</lease-requests></lease-workload>";
    }

    private Trace read(String name, String text) throws IOException {
        return Trace.read(Files.writeString(folder.resolve(name), text), warnings::add);
    }

    @Test
    void readsEveryPartOfALease() throws IOException {
        LeaseRequest expected = new LeaseRequest(
                7,
                Timing.reservation(60, 86_400, 3600),
                Nodes.of(2, Capacity.of(150, 512)),
                true,
                "ann",
                new DiskImage("a.img", 600),
                Map.of("k", "v"));

        assertThat(read("a.lwf", workload(LEASE)).entries()).containsExactly(new TraceEntry(expected, 600, 4));
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u0663", "\u20031", "2d", "0x1p3", "NaN"})
    void aNumberThatTheEngineCouldNotReadIsRefusedAtOnce(String number) {
        assertThatThrownBy(() -> read(
                        "a.lwf",
                        workload(LEASE.replace("name=\"k\" value=\"v\"", "name='work' value='" + number + "'"))))
                .hasMessageContaining("expected a number");
    }

    @Test
    void leasesWithoutIdsGetFreeOnes() throws IOException {
        String anonymous = LEASE.replace("id=\"7\"", "");

        assertThat(read("a.lwf", workload(anonymous + anonymous + LEASE.replace("\"7\"", "\"2\"")))
                        .entries())
                .extracting(entry -> entry.request().id())
                .containsExactly(1, 4, 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            size="600"    | size="-1"      | a.lwf:13: <disk-image> has size='-1': expected a whole number
            numnodes="2"  | numnodes="0"   | a.lwf:6: <node-set> has numnodes='0'
            01:00:00      | 1h             | a.lwf:12: <duration> has time='1h'
            01:00:00      | 00:00:00       | a lease lasts at least a second
            <realduration | <realduraton   | a.lwf:3: <lease-request> has no element 'realduraton'; did you mean
            </nodes>      | </node>        | a.lwf:10: broken XML
            <start>       | <start>now     | <start> cannot hold the text 'now'
            <start>       | <start time="1"> | <start> has no attribute 'time'; that belongs elsewhere
            <software>    | <start/><software> | <lease> has a second <start>
            "Yes"         | "maybe"        | a.lwf:4: <lease> has preemptible='maybe'
            """)
    void namesTheLineAndValueOfAMistake(String right, String wrong, String message) {
        assertThatThrownBy(() -> read("a.lwf", workload(LEASE.replace(right, wrong))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesADuplicateId() {
        assertThatThrownBy(() -> read("a.lwf", workload(LEASE + LEASE)))
                .hasMessageEndingWith("a.lwf:19: the id 7 was already used on line 4");
    }

    @Test
    void warnsOnceOfAnElementThatIsNotOurs() throws IOException {
        String noted = LEASE.replace("<nodes>", "<note><by>me</by></note><nodes>");

        assertThat(read("a.lwf", workload(noted + noted.replace("\"7\"", "\"8\"")))
                        .entries())
                .hasSize(2);
        assertThat(warnings).singleElement().asString().endsWith("<lease> has no element 'note'; it is ignored");
    }

    @Test
    void neverExpandsAnEntity() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "hidden");
        String doctype = "<!DOCTYPE lease-workload [<!ENTITY x SYSTEM \"" + secret.toUri() + "\">]>";

        assertThatThrownBy(() -> read("a.lwf", doctype + workload(LEASE.replace("<start>", "<start>&x;"))))
                .isInstanceOf(InputException.class)
                .hasMessageNotContaining("hidden");
    }

    @Test
    void makesALeaseOfEachJobAndAccountsForTheRest() throws IOException {
        Trace trace = read("a.swf", "; header\r\n\r\n" + JOB + """
                6 90 -1 70 4 -1 -1 -1 60 -1 1 -1 1 1 1 1 -1 -1
                7\t95 -1 0.0 4 -1 -1 -1 -1 -1 1 -1 1 1 1 1 -1 -1
                8 95 -1 -1 4 -1 -1 -1 -1 -1 1 -1 1 1 1 1 -1 -1""");

        assertThat(trace.entries())
                .extracting(
                        entry -> entry.request().timing(),
                        entry -> entry.request().nodes(),
                        TraceEntry::realSeconds)
                .containsExactly(
                        tuple(Timing.bestEffort(100, 60), Nodes.of(8, Capacity.of(100, 2)), 50L),
                        tuple(Timing.bestEffort(90, 60), Nodes.of(4, Capacity.of(100, 1024)), 60L),
                        tuple(Timing.bestEffort(95, 1), Nodes.of(4, Capacity.of(100, 1024)), 1L));
        assertThat(String.join("\n", trace.notes()))
                .contains("1 record skipped", "1 job clipped", "1 job had no estimate");
    }

    @Test
    void readsALongPackedLogAndNoticesOneThatIsCutShort() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (Writer out = new OutputStreamWriter(new GZIPOutputStream(packed), UTF_8)) {
            for (int id = 1; id <= 20_000; id++) {
                out.write(id + JOB.substring(1).replace("\n", "\r\n"));
            }
        }
        Path file = Files.write(folder.resolve("a.SWF.gz"), packed.toByteArray());

        assertThat(Trace.read(file, warnings::add).entries())
                .hasSize(20_000)
                .allMatch(entry -> entry.line() == entry.request().id());

        Files.write(file, Arrays.copyOf(packed.toByteArray(), packed.size() / 2));

        assertThatThrownBy(() -> Trace.read(file, warnings::add)).hasMessageEndingWith("it is cut short");
    }

    @Test
    void namesTheLineOfABadJob() {
        assertThatThrownBy(() -> read("a.swf", JOB + "6 7 8\n"))
                .hasMessageEndingWith("a.swf:2: a job has 18 fields, and this line has 3");
        assertThatThrownBy(() -> read("a.swf", JOB.replace(" 50 ", " 5o ")))
                .hasMessageContaining("a.swf:1: field 4 is '5o'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.lwf", "a.swf", "a.conf"})
    void aDamagedFileGivesAResultOrAOneLineError(String name) throws IOException {
        String clean = switch (name) {
            case "a.lwf" -> "<?xml version=\"1.0\" encoding=\"UTF-8\"?>" + workload(LEASE);
            case "a.swf" -> JOB;
            default -> Files.readString(Path.of("samples/batch-log.conf"));
        };
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 1500; round++) {
            byte[] bytes = clean.getBytes(UTF_8);
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            }
            Path file = Files.write(
                    folder.resolve(name),
                    random.nextInt(9) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes);
            try {
                assertThat(
                                name.endsWith(".conf")
                                        ? Configuration.read(file, warnings::add)
                                        : Trace.read(file, warnings::add))
                        .isNotNull();
            } catch (InputException | ConfigurationException e) {
                assertThat(e.getMessage()).startsWith(file.toString()).doesNotContain("\n");
                refused++;
            }
        }

        assertThat(refused).isBetween(100, 1499);
    }
}
