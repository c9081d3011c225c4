package haizea.config.multi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.formats.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTemplateTest {
    private static final String LOOP = "% for configname, configfile in configs:\n";

    @TempDir
    Path folder;

    private String render(String template, String... names) throws IOException {
        return ScriptTemplate.read(Files.writeString(folder.resolve("t"), template))
                .render(
                        Stream.of(names)
                                .map(name -> new ScriptTemplate.Config(name, Path.of("/etc", name + ".conf")))
                                .toList(),
                        Map.of("etcdir", "/etc"));
    }

    private String shell(String script) throws IOException {
        Process shell = new ProcessBuilder(
                        "sh", Files.writeString(folder.resolve("s"), script).toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        return new String(shell.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void followsMakosLines() throws IOException {
        String template = "\ufeff## note\r\ncd\u00a0${ etcdir } $HOME\r\n  %for (n,f) in configs :\r\n"
                + "${loop.index} ${n} \\\r\n${f}\r\n%endfor\r\n%% done";

        assertThat(render(template, "a+b", "c"))
                .isEqualTo("cd /etc $HOME\n0 a+b /etc/a+b.conf\n1 c /etc/c.conf\n% done\n");
    }

    @Test
    void theShellReadsAnyFilteredNameAsText() throws IOException {
        Random random = new Random(1);
        String[] parts = {" ", ";", "'", "\"", "$(id)", "`id`", "\\", "*", "#", "&", "\n", "~", "${etcdir}"};
        String[] names = Stream.generate(() -> String.join(
                        "",
                        random.ints(6, 0, parts.length)
                                .mapToObj(at -> parts[at])
                                .toList()))
                .limit(200)
                .toArray(String[]::new);

        assertThat(shell(render(LOOP + "printf '[%s]' ${configname | sh}\n% endfor", names)))
                .isEqualTo("[" + String.join("][", names) + "]");
    }

    @Test
    void withoutAFilterOnlySpacesAreTakenAndOnlyByAShell() throws IOException {
        String body = LOOP + "printf '[%s]' ${configname} \"${configname}\" 'x${configname}'\n% endfor";

        assertThat(shell(render("#!/bin/sh\n" + body, "a b"))).isEqualTo("[a b][a b][xa b]");
        assertThatThrownBy(() -> render("#!/bin/sh\n" + body, "$(id)"))
                .hasMessageContaining("t:3: configname is '$(id)': the script would not read that as text");
        assertThatThrownBy(() -> render(body, "a b")).isInstanceOf(InputException.class);
    }

    @Test
    void quotesForHtcondorsArguments() throws IOException {
        assertThat(render(LOOP + "${configname | condor}\n% endfor", "it's \"$(x)\""))
                .isEqualTo("'it''s \"\"$(DOLLAR)(x)\"\"'\n");
    }

    @Test
    void whatItCannotFollowIsRefusedWithItsLine() {
        Map.of(
                        "x\n" + LOOP,
                        "t:2: this loop has no '% endfor'",
                        "% if x:",
                        "t:1: cannot follow '% if x:'",
                        " \n",
                        "t: the template is empty",
                        "${etcdri}",
                        "did you mean 'etcdir'?",
                        "${HOME}",
                        "write a shell's own variable without braces",
                        "${etcdir | h}",
                        "there is no filter 'h'",
                        "${etcdir",
                        "no closing }")
                .forEach((template, message) ->
                        assertThatThrownBy(() -> render(template, "a")).hasMessageContaining(message));
    }
}
