package haizea.server.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Listens, on one thread that never blocks on a client. */
public final class HttpFront implements AutoCloseable {
    static {
        // Netty names channels after a network card, and warns on a machine that has none.
        System.setProperty("io.netty.machineId", "02:00:00:00:00:01");
    }

    private final EventLoopGroup network = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel listener;

    public HttpFront(Endpoint endpoint, Router router, Consumer<Throwable> defects) throws IOException {
        Connections connections = new Connections(endpoint.maxConnections());
        ChannelFuture bound = new ServerBootstrap()
                .group(network)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        if (endpoint.tls() != null) {
                            channel.pipeline().addLast(endpoint.tls().context().newHandler(channel.alloc()));
                        }
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new HttpConnectionHandler(
                                                router,
                                                new LocalPeer(channel),
                                                connections,
                                                endpoint.timeoutSeconds(),
                                                defects));
                    }
                })
                .bind(endpoint.address())
                .awaitUninterruptibly();
        listener = bound.channel();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
    }

    /** Until this, clients wait in the system's backlog. */
    public void open() {
        listener.config().setAutoRead(true);
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** Gives answers that are on their way a moment to leave. */
    @Override
    public void close() {
        network.submit(() -> {}).awaitUninterruptibly();
        network.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
