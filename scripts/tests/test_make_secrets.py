from cluster import awx
from cryptography import x509


def test_only_the_missing_ones_are_made(cluster):
    for role in ("postgres-configuration", "receptor-ca", "receptor-work-signing"):
        cluster.api.delete("secrets", "demo-" + role)

    cluster.apply(awx()).run("demo-secrets").succeeded()

    assert cluster.secret("demo-secret-key") == {"secret_key": "the-key"}
    assert cluster.secret("demo-postgres-configuration").keys() == {
        "type",
        "host",
        "port",
        "database",
        "username",
        "password",
    }
    assert cluster.secret("demo-receptor-work-signing").keys() == {"work-private-key.pem", "work-public-key.pem"}
    authority = x509.load_pem_x509_certificate(cluster.secret("demo-receptor-ca")["tls.crt"].encode())
    assert authority.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
