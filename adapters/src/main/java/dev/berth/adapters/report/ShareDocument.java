package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.engine.model.Share;
import java.util.List;

/** A binding's replicas on one cluster. */
public record ShareDocument(String name, int replicas) {
  public static List<ShareDocument> of(List<Share> shares) {
    return mapped(shares, share -> new ShareDocument(share.cluster(), share.replicas()));
  }
}
