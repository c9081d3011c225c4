package haizea.server.http;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.util.List;
import javax.net.ssl.SSLException;

/** Shakes hands with itself in memory. A key that is not the certificate's would otherwise fail only each client. */
final class KeyCheck {
    private static final int MOST_ROUNDS = 20;

    private KeyCheck() {}

    static boolean passes(SslContext server) throws SSLException {
        SslHandler trustful = SslContextBuilder.forClient()
                .trustManager(InsecureTrustManagerFactory.INSTANCE)
                .endpointIdentificationAlgorithm(null)
                .build()
                .newHandler(ByteBufAllocator.DEFAULT);
        List<EmbeddedChannel> ends = List.of(
                new EmbeddedChannel(trustful), new EmbeddedChannel(server.newHandler(ByteBufAllocator.DEFAULT)));
        try {
            for (int round = 0;
                    round < MOST_ROUNDS && !trustful.handshakeFuture().isDone();
                    round++) {
                EmbeddedChannel sender = ends.get(round % 2);
                for (Object bytes = sender.readOutbound(); bytes != null; bytes = sender.readOutbound()) {
                    ends.get(1 - round % 2).writeInbound(bytes);
                }
            }
            return trustful.handshakeFuture().isSuccess();
        } catch (DecoderException e) {
            return false;
        }
    }
}
