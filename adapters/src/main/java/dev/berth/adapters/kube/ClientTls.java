package dev.berth.adapters.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** TLS as a kubeconfig asks for it. Each new connection shows the latest client certificate. */
final class ClientTls extends SSLContextSpi {
  private final KubeconfigSection user;
  private final Credentials credentials;
  private final TrustManager[] trust;
  private final String serverName;
  private String certificate;
  private SSLContext context;

  private ClientTls(KubeconfigSection cluster, KubeconfigSection user, Credentials credentials) {
    this.user = user;
    this.credentials = credentials;
    trust = trust(cluster);
    serverName = cluster.text("tls-server-name");
    cluster.refuseIf(
        !serverName.matches("([\\w:-]{1,63}(\\.[\\w-]{1,63}){0,126})?"),
        "tls-server-name",
        "is no host name");
    certificate = credentials.current().certificate();
    context = contextFor(credentials.current());
  }

  static SSLContext of(KubeconfigSection cluster, KubeconfigSection user, Credentials credentials) {
    ClientTls tls = new ClientTls(cluster, user, credentials);
    return new SSLContext(tls, tls.latest().getProvider(), "TLS") {};
  }

  /** A stated authority is the only one. fabric8 would trust the system's as well. */
  private static TrustManager[] trust(KubeconfigSection cluster) {
    String authority = cluster.data("certificate-authority");
    boolean insecure = cluster.flag("insecure-skip-tls-verify");
    cluster.refuseIf(
        insecure && !authority.isEmpty(),
        "insecure-skip-tls-verify",
        "cannot be given with a certificate authority");
    try {
      if (authority.isEmpty()) {
        Config config = Config.empty();
        config.setTrustCerts(insecure);
        return SSLUtils.trustManagers(config);
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate each :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(
                  new ByteArrayInputStream(Base64.getDecoder().decode(authority)))) {
        store.setCertificateEntry("authority-" + store.size(), each);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException unusable) {
      throw cluster.refused("certificate-authority", "holds no certificate that can be used");
    }
  }

  private SSLContext contextFor(Credential credential) {
    Config config = Config.empty();
    try {
      if (!credential.certificate().isEmpty()) {
        config.setClientCertData(credential.certificate());
        config.setClientKeyData(credential.key());
        config.setClientKeyAlgo(Config.getKeyAlgorithm(null, credential.key()));
      }
      return SSLUtils.sslContext(SSLUtils.keyManagers(config), trust);
    } catch (GeneralSecurityException | IOException | RuntimeException unusable) {
      throw user.refused("", "has a certificate or a key that cannot be used");
    }
  }

  private synchronized SSLContext latest() {
    Credential credential = credentials.current();
    if (!credential.certificate().equals(certificate)) {
      context = contextFor(credential);
      certificate = credential.certificate();
    }
    return context;
  }

  @Override
  protected SSLEngine engineCreateSSLEngine(String host, int port) {
    return serverName.isEmpty()
        ? latest().createSSLEngine(host, port)
        : new FixedNameEngine(latest().createSSLEngine(serverName, port));
  }

  @Override
  protected SSLEngine engineCreateSSLEngine() {
    return latest().createSSLEngine();
  }

  @Override
  protected void engineInit(KeyManager[] keys, TrustManager[] trusted, SecureRandom random) {
    throw new UnsupportedOperationException("the kubeconfig has set it up");
  }

  @Override
  protected SSLSocketFactory engineGetSocketFactory() {
    return latest().getSocketFactory();
  }

  @Override
  protected SSLServerSocketFactory engineGetServerSocketFactory() {
    return latest().getServerSocketFactory();
  }

  @Override
  protected SSLSessionContext engineGetServerSessionContext() {
    return latest().getServerSessionContext();
  }

  @Override
  protected SSLSessionContext engineGetClientSessionContext() {
    return latest().getClientSessionContext();
  }
}
