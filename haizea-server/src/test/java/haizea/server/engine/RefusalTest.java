package haizea.server.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import haizea.config.options.Configuration;
import haizea.config.plugin.Plugin;
import haizea.config.plugin.PluginException;
import haizea.config.plugin.PluginPath;
import haizea.core.policy.AdmissionPolicy;
import haizea.formats.data.DataFileWriter;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.xml.LeaseXml;
import haizea.formats.xml.XmlBinder;
import haizea.server.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of failure has its own exception, and a caller is blamed only for their own mistake. */
class RefusalTest {
    private static void assertKind(Runnable failing, Class<?> exception, int status) {
        Throwable failure = catchThrowable(failing::run);
        assertThat(failure).isExactlyInstanceOf(exception);
        Refusal refusal = Refusal.of(new CompletionException(failure)).orElseThrow();
        assertThat(refusal.kind().status()).isEqualTo(status);
        assertThat(refusal).hasMessage(failure.getMessage());
    }

    @Test
    void aBadLeaseIsTheCallersMistake() {
        assertKind(
                () -> new XmlBinder("lease", warning -> {}).read("<lease", LeaseXml.class), InputException.class, 400);
    }

    @Test
    void aBadConfigurationIsNotTheCallersMistake() {
        assertKind(() -> Configuration.of("[scheduling]\nbackfilling: sideways"), ConfigurationException.class, 503);
    }

    @Test
    void aPluginsFaultIsNotTheCallersMistake() {
        assertKind(
                () -> new Plugin<>(
                        AdmissionPolicy.class,
                        "java.lang.String",
                        Map.of(),
                        new PluginPath(List.of()),
                        new Place("a", 1)),
                PluginException.class,
                503);
    }

    @Test
    void aFileThatCannotBeWrittenIsNotTheCallersMistake(@TempDir Path folder) throws IOException {
        Path plainFile = Files.createFile(folder.resolve("file"));
        assertKind(() -> new DataFileWriter(plainFile.resolve("run.dat")).close(), EnvironmentException.class, 503);
    }

    @Test
    void aFailedStoreHasACodeOfItsOwn() {
        assertThat(Refusal.of(new StoreException("it is damaged")).map(Refusal::kind))
                .contains(Refusal.Kind.STORE_FAILED);
    }

    @Test
    void aDefectIsNoRefusal() {
        assertThat(Refusal.of(new CompletionException(new IllegalStateException())))
                .isEmpty();
    }
}
