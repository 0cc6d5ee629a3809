# An agent with Zonegate as its sidecar (Kubernetes 1.29 or later). It needs two secrets:
#   zonegate-database, with the key `url`: a PostgreSQL URL
#   zonegate-host, with the key `token`: from `zonegate token create --scope host --agent mailer`
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  selector:
    matchLabels: { app: mailer }
  template:
    metadata:
      labels: { app: mailer }
    spec:
      # With either of these, the agent could read the sidecar's secrets.
      automountServiceAccountToken: false
      shareProcessNamespace: false
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      initContainers:
        - name: zonegate
          image: zonegate
          restartPolicy: Always
          env:
            - name: ZONEGATE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: zonegate-database, key: url }
            # What ~ means in the agent's paths.
            - { name: HOME, value: /home/agent }
          securityContext:
            runAsUser: 7399
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          # The API listens on loopback only, where the kubelet's own probe cannot reach.
          startupProbe:
            exec:
              command: [node, -e, "fetch('http://127.0.0.1:7399/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 30
          volumeMounts:
            - { name: zonegate-home, mountPath: /var/lib/zonegate }
            # At the agent's own path, so that symlinks resolve as they do for the agent.
            - { name: work, mountPath: /workspace, readOnly: true }
      containers:
        - name: agent
          image: your-agent
          workingDir: /workspace
          env:
            - { name: ZONEGATE_URL, value: "http://127.0.0.1:7399" }
            - name: ZONEGATE_TOKEN
              valueFrom:
                secretKeyRef: { name: zonegate-host, key: token }
          securityContext:
            runAsUser: 1000
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: work, mountPath: /workspace }
      volumes:
        - { name: zonegate-home, emptyDir: {} }
        - { name: work, emptyDir: {} }
