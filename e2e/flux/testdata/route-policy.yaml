# Imitates OpenShift's rule that the router must be able to read a Route's certificate.
# OpenShift also wants the Secret to exist, which a policy cannot look up by a name in the object.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: route-certificate}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [route.openshift.io], apiVersions: [v1], resources: [routes], operations: [CREATE, UPDATE]}
  matchConditions:
    - {name: has-certificate, expression: has(object.spec.tls.externalCertificate)}
  variables:
    - name: access
      expression: >-
        authorizer.serviceAccount('openshift-ingress', 'router').group('').resource('secrets')
          .namespace(request.namespace).name(object.spec.tls.externalCertificate.name)
  # Three checks cost too much for one expression.
  validations:
    - {expression: variables.access.check('get').allowed(), message: the router may not read the Secret}
    - {expression: variables.access.check('list').allowed(), message: the router may not list the Secret}
    - {expression: variables.access.check('watch').allowed(), message: the router may not watch the Secret}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: route-certificate}
spec: {policyName: route-certificate, validationActions: [Deny]}
