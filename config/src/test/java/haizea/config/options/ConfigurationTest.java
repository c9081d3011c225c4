package haizea.config.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.ini.IniFile;
import haizea.config.ini.Option;
import haizea.config.workload.WorkloadFiles;
import haizea.core.accounting.probes.ProbeKind;
import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.core.policy.Admission;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.formats.text.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    private Configuration read(String text) throws IOException {
        return Configuration.read(Files.writeString(folder.resolve("a.conf"), text), warnings::add);
    }

    @Test
    void readsConfigParsersDialect() throws IOException {
        Configuration config = read("""
                \uFEFF# a comment
                [DEFAULT]
                base = /data
                [Scheduling]
                BACKFILLING = Conservative ; why not
                shutdown-time: 00:01:30
                policy-admission: haizea.pluggable.policies.admission.NoARsPolicy
                [accounting]
                datafile: %(base)s/100%%.dat
                probes: ar
                    schedule
                attributes: a=1, b = x y
                """.replace("\n", "\r\n"));

        assertThat(config.get(Options.BACKFILLING)).isEqualTo(Options.Backfilling.CONSERVATIVE);
        assertThat(config.get(Options.SHUTDOWN_TIME)).isEqualTo(90);
        assertThat(config.get(Options.POLICY_ADMISSION).builtIn()).isEqualTo(Admission.NO_RESERVATIONS);
        assertThat(config.get(Options.DATAFILE)).hasToString("/data/100%.dat");
        assertThat(SchedulingOptions.probes(config)).containsExactly(ProbeKind.AR, ProbeKind.SCHEDULE);
        assertThat(config.get(Options.ATTRIBUTES)).isEqualTo(Map.of("a", "1", "b", "x y"));
        assertThat(config.resolved()).containsEntry("scheduling.migration", "no");
        assertThat(warnings).isEmpty();
    }

    @Test
    void readsUtf16() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.conf"),
                "\uFEFF[scheduling]\nsuspend-rate: 7",
                java.nio.charset.StandardCharsets.UTF_16LE);

        assertThat(Configuration.read(file, warnings::add).get(Options.SUSPEND_RATE))
                .isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.dat  # checked    | a.dat
            a.dat #             | a.dat
            run #2.dat          | run #2.dat
            "my a.dat" ; quoted | my a.dat
            'a # b ;c' # d      | a # b ;c
            '"a"'               | "a"
            "a" or "b"          | "a" or "b"
            %(folder)s/a.dat    | my runs/a.dat
            """)
    void commentsAndQuotesAreNoPartOfAValue(String written, String meant) {
        String text = "[DEFAULT]\nfolder: 'my runs'\nlogfile: %(folder)s\n[accounting]\ndatafile: " + written;
        String rewritten =
                Layer.of(new IniFile("", text, warning -> {}), warning -> {}).toText();

        assertThat(Configuration.of(text).get(Options.DATAFILE)).hasToString(meant);
        assertThat(Configuration.of(rewritten).get(Options.DATAFILE)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4 CPU:100 Memory:1024", "4  CPU:100,Memory:1024", "4 cpu: 100, memory: 1024"})
    void readsEachSpellingOfResources(String resources) throws IOException {
        Configuration config = read("[simulation]\nresources: " + resources);

        assertThat(config.get(Options.RESOURCES)
                        .load(config, warnings::add)
                        .orElseThrow()
                        .hosts())
                .isEqualTo(Nodes.of(4, Capacity.of(100, 1024)));
    }

    @Test
    void staleNamesWorkWithAWarning() throws IOException {
        Configuration config = read("""
                [general]
                suspendresume-rate: 50
                migration: yes
                basedatadir: /x
                [scheduling]
                resume-rate: 60
                [accounting]
                probes: utilization
                """);

        assertThat(List.of(config.get(Options.SUSPEND_RATE), config.get(Options.RESUME_RATE)))
                .containsExactly(50.0, 60.0);
        assertThat(config.get(Options.MIGRATION)).isEqualTo(SchedulerSettings.Migration.YES);
        assertThat(String.join("\n", warnings))
                .contains("a.conf:2: suspendresume-rate is now called suspend-rate and resume-rate")
                .contains("a.conf:3: migration belongs in [scheduling]")
                .contains("a.conf:4: basedatadir is ignored")
                .contains("a.conf:8: the probe utilization is now called cpu-utilization");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            backfiling: off           | a.conf:2: unknown option 'backfiling'; did you mean 'backfilling'?
            backfilling: agressive    | did you mean 'aggressive'?
            suspend-rate: -3          | a.conf:2: suspend-rate is '-3': expected a number from 0.001
            suspend-rate: 1,5         | with a point before any decimals
            suspend-rate: 3 #fast     | a comment after a value begins with ' # ' or ' ;'
            mode: libvert             | did you mean 'libvirt'?
            hosts: node1              | expected a URI such as qemu+ssh://root@node1/system, not 'node1'
            hosts: x://a/ GPU=3b:00   | expected a PCI address such as 0000:3b:00.0, not '3b:00'
            hosts: x://a/, y://me@a/  | two hosts are called a; add name=NAME after one
            [limits team a]           | expected [limits], [limits user NAME] or [limits group NAME]
            max-vms: many             | a.conf:2: max-vms is 'many'
            mapper: %(nothing)s       | 'nothing' is set neither in [scheduling] nor in [DEFAULT]
            mapper: %(mapper)s        | go round in a circle
            [simulaton]               | unknown section 'simulaton'; did you mean 'simulation'?
            just words                | a.conf:2: expected 'name: value'
            """)
    void namesTheLineAndTheMistake(String line, String message) {
        assertThatThrownBy(() -> read("[scheduling]\n" + line))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void findsAnInputBesideTheConfiguration() throws IOException {
        Path trace = Files.createFile(folder.resolve("t.lwf"));
        Configuration config = read("[tracefile]\ntracefile: t.lwf\ninjectionfile: gone.lwf");

        assertThat(config.inputFile(Options.TRACEFILE, config.get(Options.TRACEFILE)))
                .isEqualTo(trace);
        assertThatThrownBy(() -> WorkloadFiles.of(config))
                .hasMessageContaining("a.conf:3: injectionfile is 'gone.lwf': no such file");
    }

    /** Rewrite the manual's table with {@code -Drewrite}. */
    @Test
    void theManualListsEveryOptionAsDeclared() throws IOException {
        StringBuilder tables = new StringBuilder();
        String section = "";
        for (Option<?> option : Options.all()) {
            if (!option.section().equals(section)) {
                section = option.section();
                tables.append("\n## [" + section + "]\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n");
            }
            String byDefault = option.byDefault() == null ? "" : "`" + option.byDefault() + "`";
            tables.append("| `%s` | %s | %s | %s |\n"
                    .formatted(option.name(), option.type().description(), byDefault, option.help()));
        }
        Path page = Path.of("../docs/options.md");
        String expected = Files.readString(page).split("\n## \\[general]", 2)[0] + tables;
        if (System.getProperty("rewrite") != null) {
            Files.writeString(page, expected);
        }

        assertThat(page).hasContent(expected);
    }
}
