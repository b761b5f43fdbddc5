package dev.lifecycle.spring.cluster;

import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.internal.UpdatePipeline;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives each account of a bot its {@link Share} of the cluster. */
final class Cluster implements UpdatePipeline.Factory {

    private final List<Share> shares = new CopyOnWriteArrayList<>();
    private final ClusterProperties properties;
    private final Clients clients;

    Cluster(ClusterProperties properties, Clients clients) {
        this.properties = properties;
        this.clients = clients;
    }

    @Override
    public UpdatePipeline create(InboxParts parts) {
        var share = new Share(parts, properties, clients);
        shares.add(share);
        return share;
    }

    List<ShareStatus> statuses() {
        return shares.stream().map(Share::describe).toList();
    }
}
