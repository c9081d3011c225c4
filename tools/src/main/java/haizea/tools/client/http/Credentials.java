package haizea.tools.client.http;

import haizea.formats.io.InputFiles;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.server.access.TokenFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Finds the token for a server, and never lets one go where it was not meant for or could be overheard. */
final class Credentials {
    private Credentials() {}

    /** The Authorization header: from the URI, from $HAIZEA_TOKEN, or from the user's token file. */
    static @Nullable String authorization(URI server, @Nullable String userInfo) {
        String token = userInfo != null ? userInfo.substring(userInfo.indexOf(':') + 1) : System.getenv("HAIZEA_TOKEN");
        if (token == null || token.isBlank()) {
            token = saved(server);
        }
        if (token == null) {
            return null;
        }
        if (!server.getScheme().equals("https") && !isThisMachine(server)) {
            throw new InputException("a token is not sent to another machine unencrypted; use https://");
        }
        if (!token.strip().chars().allMatch(character -> character > ' ' && character <= '~')) {
            throw new InputException("the token has characters that no token has");
        }
        return "Bearer " + token.strip();
    }

    /** A line is {@code URI TOKEN}, or only {@code TOKEN} for a server on this machine. The closest counts. */
    private static @Nullable String saved(URI server) {
        Path file = Values.path(TokenFile.OWN_TOKEN);
        if (!Files.exists(file)) {
            return null;
        }
        String local = null;
        String ofItsHost = null;
        try (BufferedReader lines = new BufferedReader(InputFiles.text(file))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] words = line.strip().split("/?\\s+", 2);
                if (words.length == 2 && words[0].equalsIgnoreCase(server.toString())) {
                    return words[1];
                }
                if (words.length == 2 && server.resolve("/").toString().equalsIgnoreCase(words[0] + "/")) {
                    ofItsHost = words[1];
                }
                local = words.length == 1 && !line.isBlank() ? words[0] : local;
            }
        } catch (IOException e) {
            throw InputException.cannot("read your token", file, e);
        }
        return ofItsHost == null && local != null && isThisMachine(server) ? local : ofItsHost;
    }

    private static boolean isThisMachine(URI server) {
        try {
            InetAddress address = InetAddress.getByName(server.getHost());
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (IOException e) {
            return false;
        }
    }

    static SSLSocketFactory trusting(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry(Integer.toString(trusted.size()), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException e) {
            throw InputException.cannot("read the certificates", file, e);
        } catch (GeneralSecurityException e) {
            throw new InputException(new Place(file, 0), "expected PEM certificates: " + e.getMessage());
        }
    }
}
